"""Cameras on loopback."""

import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import cv2
from footage import wait_for

FPS = 10


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class RtspCamera:
    """MediaMTX, which asks for a password, and a thread that films `images` for it over and over."""

    def __init__(self, folder, images, password):
        self._port, self._images, self._config = free_port(), images, folder / "mediamtx.yml"
        self._config.write_text(
            f"rtspAddress: 127.0.0.1:{self._port}\nrtspTransports: [tcp]\nrtmp: no\nhls: no\nwebrtc: no\nsrt: no\n"
            "paths: {gate: {}}\nauthInternalUsers:\n- {user: any, permissions: [{action: publish}]}\n"
            f"- {{user: admin, pass: '{password}', permissions: [{{action: read}}]}}\n"
        )
        self.url = f"rtsp://admin:{password}@127.0.0.1:{self._port}/gate"

    def start(self):
        self._server = subprocess.Popen(["mediamtx", self._config], stdout=subprocess.DEVNULL)
        wait_for(lambda: _listens(self._port))
        threading.Thread(target=self._film, args=[is_filming := threading.Event()], daemon=True).start()
        assert is_filming.wait(30)

    def kill(self):
        self._server.kill()
        self._server.wait()

    def _film(self, is_filming):
        address, start_s = f"rtsp://127.0.0.1:{self._port}/gate", time.monotonic()
        with suppress(av.FFmpegError), av.open(address, "w", "rtsp", {"rtsp_transport": "tcp"}) as container:
            stream = container.add_stream("libx264", FPS, {"preset": "ultrafast", "tune": "zerolatency", "g": "5"})
            stream.codec_context.height, stream.codec_context.width = self._images[0].shape[:2]
            for index in range(3000):
                time.sleep(max(0, start_s + index / FPS - time.monotonic()))
                picture = av.VideoFrame.from_ndarray(self._images[index % len(self._images)], format="bgr24")
                container.mux(stream.encode(picture))
                is_filming.set()


class HttpCamera(ThreadingHTTPServer):
    """Sends Motion JPEG of `script`: a picture, or seconds of silence. Any other path is one of `files`."""

    def __init__(self, script=(), files=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.files, self.requests = iter(script), files or {}, []
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(time.monotonic())
        self.send_response(200)
        with suppress(ConnectionError):
            if data := self.server.files.get(self.path):
                self.send_header("Content-Length", len(data))
                self.end_headers()
                self.wfile.write(data)
                return
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=shot")
            self.end_headers()
            for item in self.server.script:
                if not isinstance(item, float):
                    data = cv2.imencode(".jpg", item)[1].tobytes()
                    head = f"--shot\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                    self.wfile.write(head.encode() + data + b"\r\n")
                time.sleep(item if isinstance(item, float) else 1 / FPS)

    def log_message(self, *_):
        pass
