"""A script for the crowd's page in any engine. It opens a socket, speaks thrice, and gives the extension agreed."""

AGREED_EXTENSION = """new Promise((resolve) => {
  const socket = new WebSocket(location.origin.replace("http", "ws") + document.body.dataset.socket);
  let pongs = 0;
  socket.onclose = ({ code }) => resolve(`closed with ${code}`);
  socket.onmessage = ({ data }) => {
    if (JSON.parse(data).pong) pongs += 1;
    if (pongs === 3) resolve(socket.extensions);
    else socket.send(JSON.stringify({ ping: 1 }));
  };
})"""
