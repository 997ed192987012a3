import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export type Recorder = Awaited<ReturnType<typeof startRecorder>>;

/** A loopback server that notes what it is asked for and refuses it. As a proxy, it passes nothing on. */
export async function startRecorder() {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(403).end();
  });
  server.on("connect", (request, socket) => {
    requests.push(request.url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
