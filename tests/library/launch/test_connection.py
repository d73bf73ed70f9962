import json
import sys
from contextlib import closing
from urllib.request import Request

import lab
import websocket

# `lecturelib start`, with one more page that reports TCP_NODELAY on each open websocket.
SERVER = """
import gc, socket
from jupyter_server import serverapp
from tornado import web, websocket
from lecturelib.launch import cli

class Report(web.RequestHandler):
    def get(self):
        links = [o for o in gc.get_objects() if type(o) is websocket.WebSocketProtocol13]
        flags = [o.stream.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) for o in links]
        self.write(str([bool(flag) for flag in flags]))

def start(self, original=serverapp.ServerApp.start):
    self.web_app.add_handlers(".*", [("/report", Report)])
    original(self)

serverapp.ServerApp.start = start
cli.main()
"""


def test_start_sends_kernel_messages_without_waiting_for_acknowledgements(tmp_path):
    with lab.jupyter_lab(tmp_path, (sys.executable, "-c", SERVER, "start", ".")) as url:
        kernel = json.load(lab.DIRECT.open(Request(url("api/kernels"), b"{}")))["id"]
        address = url(f"api/kernels/{kernel}/channels").replace("http", "ws", 1)
        with closing(websocket.create_connection(address, 60, http_no_proxy=["*"])) as link:
            link.recv()  # the kernel's first status, so the connection is complete
            assert lab.DIRECT.open(url("report")).read() == b"[True]"
