// Starts the real server, which `cargo test --workspace` has built.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const BUILT = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", process.env.THRONG_PROFILE ?? "debug");
const BINARY = join(BUILT, "throng");

/** Only so that a broken server fails a test instead of hanging it. */
export const PATIENCE_MS = 60_000;

export async function eventually(find) {
  for (const start = Date.now(); Date.now() < start + PATIENCE_MS; await sleep(15)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`it never happened: ${find}`);
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "throng-"));
  http = "127.0.0.1:0";
  children = [];

  /** `additions` is TOML that joins the starter world. */
  static async start(config, additions) {
    const server = new Server();
    if (additions) {
      server.run("init", "world");
      writeFileSync(join(server.folder, "world/additions.toml"), additions);
    }
    writeFileSync(join(server.folder, "throng.toml"), `${additions ? 'world = "world"' : ""}\n${config}`);
    await server.serve();
    return server;
  }

  get url() {
    return `http://${this.http}`;
  }

  async serve() {
    const free = "127.0.0.1:0";
    this.process = this.spawn(
      "serve",
      "--config",
      "throng.toml",
      "--listen",
      free,
      "--admin",
      free,
      "--http",
      this.http,
    );
    let said = "";
    for (const stream of [this.process.stdout, this.process.stderr]) stream.on("data", (text) => (said += text));
    await eventually(() => said.includes("Try next") || this.process.exitCode !== null);
    if (this.process.exitCode !== null) throw new Error(said);
    this.http = JSON.parse(readFileSync(join(this.folder, "throng-data/node.json"))).http_addr;
  }

  async crash() {
    this.process.kill("SIGKILL");
    await once(this.process, "exit");
  }

  run(...words) {
    return execFileSync(BINARY, words, { cwd: this.folder, encoding: "utf8" });
  }

  spawn(...words) {
    this.children.push(spawn(BINARY, words, { cwd: this.folder }));
    return this.children.at(-1);
  }

  async stop() {
    const running = this.children.filter((child) => child.kill("SIGKILL"));
    await Promise.all(running.map((child) => once(child, "exit")));
    rmSync(this.folder, { recursive: true });
  }
}
