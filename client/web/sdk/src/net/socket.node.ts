// Node.js has no WebSocket of its own before version 22.

import { WebSocket as NodeSocket } from "ws";

export const openSocket = (url: string): WebSocket =>
  new NodeSocket(url, { maxPayload: 1200, perMessageDeflate: false }) as unknown as WebSocket;
