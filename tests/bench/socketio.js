// socket.io with one room. It greets with the first recorded frame, and sends the next to all at each POST.
// Usage: node socketio.js FRAMES_FILE [deflate]
const { readFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { Server } = require("socket.io");

const [greeting, ...frames] = JSON.parse(readFileSync(process.argv[2], "utf8"));
const options = process.argv[3] === "deflate" ? { perMessageDeflate: { threshold: 0 } } : {};

const site = createServer((request, response) => {
  sockets.to("crowd").emit("frame", frames.shift());
  response.end("{}");
});
const sockets = new Server(site, options);
sockets.on("connection", (socket) => {
  socket.join("crowd");
  socket.emit("frame", greeting);
});
site.listen(0, "127.0.0.1", () => console.log(`127.0.0.1:${site.address().port}/`));
