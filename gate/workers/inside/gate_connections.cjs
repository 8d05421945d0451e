// Node loads this first. It stops direct calls to a model, whichever library makes them, and tells the gate's lookout.
// It also makes the file GATE_CONNECTED if the program connects to any server but the gate's proxy.
const fs = require("fs");
const net = require("net");

const { GATE_CONNECTED, GATE_LOOKOUT, GATE_MODEL_CALLS, GATE_REPLAY_URL, NO_PROXY } = process.env;
const isPackageManager = /\b(npm|npx|yarn|pnpm|corepack)[^/]*$/.test(process.argv[1] || "");
const HEAD_LENGTH = 8192;

if (GATE_LOOKOUT && GATE_MODEL_CALLS && GATE_REPLAY_URL && !isPackageManager) {
  const modelCalls = new RegExp(GATE_MODEL_CALLS, "i");
  const { connect, write } = net.Socket.prototype;
  const stopped = new WeakSet();

  // Its own servers are watched from here, so they need not be reached through the lookout.
  if (NO_PROXY !== "*") process.env.no_proxy = process.env.NO_PROXY = `${NO_PROXY || ""},127.0.0.1,localhost`;

  const stopIfModel = (socket, head) => {
    if (!modelCalls.test(head)) return;
    stopped.add(socket);
    const lookout = connect.call(new net.Socket(), Number(GATE_LOOKOUT), "127.0.0.1");
    lookout.on("error", () => {}).resume();
    lookout.on("close", () => socket.destroy(new Error("The gate stops direct calls to a model.")));
    write.call(lookout, `${head}\r\n\r\n`, "latin1");
  };

  net.Socket.prototype.connect = function (...args) {
    const [first, second] = args.flat();
    const { port, host } = first && typeof first === "object" ? first : { port: first, host: second };
    if (Number(port) && Number(port) !== Number(new URL(GATE_REPLAY_URL).port)) {
      stopIfModel(this, `CONNECT ${typeof host === "string" ? host : "localhost"}:${port} HTTP/1.1`);
      try {
        if (GATE_CONNECTED) fs.writeFileSync(GATE_CONNECTED, "");
      } catch {
        // The program may not be allowed to write there, which must not break it.
      }
    }
    if (!stopped.has(this)) return connect.apply(this, args);
    this.connecting = true;
    return this;
  };

  net.Socket.prototype.write = function (data, ...rest) {
    const start = (length) => (Buffer.isBuffer(data) ? data.toString("latin1", 0, length) : data.slice(0, length));
    if ((typeof data === "string" || Buffer.isBuffer(data)) && start(5) === "POST " && !stopped.has(this)) {
      const head = start(HEAD_LENGTH).split("\r\n\r\n")[0];
      if (/^.* HTTP\/1\.\d\r\n/.test(head)) stopIfModel(this, head);
    }
    return stopped.has(this) || write.call(this, data, ...rest);
  };
}
