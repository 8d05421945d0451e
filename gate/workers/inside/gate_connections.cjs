// Node loads this first. It makes the file GATE_CONNECTED if the program connects to any server but the gate's proxy.
const fs = require("fs");
const net = require("net");

const { GATE_CONNECTED, GATE_REPLAY_URL } = process.env;
const isPackageManager = /\b(npm|npx|yarn|pnpm|corepack)[^/]*$/.test(process.argv[1] || "");

if (GATE_CONNECTED && GATE_REPLAY_URL && !isPackageManager) {
  const connect = net.Socket.prototype.connect;
  net.Socket.prototype.connect = function (...args) {
    const [first] = args.flat();
    const port = Number(first && typeof first === "object" ? first.port : first);
    if (port && port !== Number(new URL(GATE_REPLAY_URL).port)) {
      try {
        fs.writeFileSync(GATE_CONNECTED, "");
      } catch {
        // The program may not be allowed to write there, which must not break it.
      }
    }
    return connect.apply(this, args);
  };
}
