// Measures what a frame costs without its drawing, in Chromium, with a full view of walking bots: npm run bench

import { Server, eventually } from "../sdk/test/rig.js";
import { MODEST, Player, launch } from "../test/player.js";

const [IN_VIEW, SECONDS] = [400, 20];

/** @param {number[]} values */
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

// Everybody is near enough on a map this small to be updated in each snapshot.
const server = await Server.start(
  `guests = true\nshards = 1\nmap_side_cells = 48\ncreatures = 0\nview_entities = ${IN_VIEW}`,
);
const browser = await launch();
try {
  server.spawn("bots", "--players", String(IN_VIEW + 10), "--seconds", "600");
  const player = await Player.open(browser, server.url, { ...MODEST, overlay: "on" });
  await player.click("Play as a guest");
  await player.create("Ada", "Warrior");
  const read = async (/** @type {string} */ name) => parseFloat(await player.page.innerText(`[data-name="${name}"]`));
  await eventually(async () => (await read("In view")) === IN_VIEW);
  await player.page.waitForTimeout(5000);
  const readings = [];
  for (let second = 0; second < SECONDS; second++) {
    await player.page.waitForTimeout(1000);
    readings.push(await Promise.all(["In view", "Update", "Longest", "Down"].map(read)));
  }
  const [inView, means, longest, down] = readings[0].map((_, column) => readings.map((row) => row[column]));
  const report = {
    in_view: Math.min(...inView),
    update_ms: median(means),
    worst_second_ms: Math.max(...means),
    longest_frame_ms: median(longest),
    kb_per_s: median(down),
  };
  console.log(JSON.stringify({ ...report, faults: player.faults }));
} finally {
  await browser.close();
  await server.stop();
}
