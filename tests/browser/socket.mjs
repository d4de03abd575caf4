// As much of a WebSocket client (RFC 6455) as Firefox needs. Node has one of its own only from 22.
import {once} from "node:events";
import http from "node:http";

/** Returns a frame's header and payload lengths, once enough of it has come to tell. */
function measure(bytes) {
    const short = bytes[1] & 127, header = short < 126 ? 2 : short === 126 ? 4 : 10;

    if (bytes.length < header)
        return [header, 0];
    return [
        header, header === 2   ? short
                : header === 4 ? bytes.readUInt16BE(2)
                               : bytes.readUIntBE(4, 6)
    ];
}

/** A client's frames must be masked, and Firefox refuses a mask of zeros. Ours is all ones. */
function frame(text) {
    const payload = Buffer.from(text).map(byte => ~byte), header = Buffer.alloc(10);
    const isShort = payload.length<126, isLong = payload.length>0xffff;

    header[0] = 0x81;
    header[1] = 0x80 | (isShort ? payload.length : isLong ? 127 : 126);
    if (!isShort)
        isLong ? header.writeUIntBE(payload.length, 4, 6) : header.writeUInt16BE(payload.length, 2);
    return Buffer.concat(
        [header.subarray(0, isShort  ? 2
                            : isLong ? 10
                                     : 4),
         Buffer.alloc(4, 0xff), payload]);
}

/** Connects, calls receive with each text that comes, and returns a function that sends one. */
export async function connect(address, receive) {
    const headers = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": 13,
        "Sec-WebSocket-Key": Buffer.alloc(16).toString("base64"),
    };
    const [, socket] = await once(http.get(address.replace("ws:", "http:"), {headers}), "upgrade");
    let bytes = Buffer.alloc(0);

    socket.setNoDelay().on("error", () => socket.destroy()).on("data", more => {
        bytes = Buffer.concat([bytes, more]);
        for (let [header, length] = measure(bytes); header + length <= bytes.length;
                 [header, length] = measure(bytes)) {
            if (bytes[0] === 0x81)
                receive(bytes.toString("utf8", header, header + length));
            bytes = bytes.subarray(header + length);
        }
    });
    return text => socket.write(frame(text));
}
