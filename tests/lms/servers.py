"""A real HTTP server on loopback, into which a test can inject faults."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from werkzeug import Request, Response

TOKEN = "1234~invented-secret"


class HangUp(Exception):
    """Close the connection without a reply."""


def reply(data, status=200, **headers):
    return Response(json.dumps(data), status, headers, content_type="application/json")


class Server:
    """`answer` is the service. `trap(request, answer)` stands in front of it."""

    def __init__(self):
        self.requests = []
        self.trap = lambda request, answer: answer(request)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.service = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def saw_the_token(self):
        return any(
            "invented-secret" in f"{r.url} {r.headers} {r.get_data()}" for r in self.requests
        )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        path, _, query = self.path.partition("?")
        environ = {f"HTTP_{k.upper().replace('-', '_')}": v for k, v in self.headers.items()}
        length = self.headers.get("Content-Length", "0")
        environ |= {
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "CONTENT_LENGTH": length,
            "wsgi.url_scheme": "http",
            "wsgi.input": io.BytesIO(self.rfile.read(int(length))),
        }
        request, service = Request(environ), self.server.service
        request.get_data()
        service.requests.append(request)
        try:
            response = service.trap(request, service.answer)
            response.content_length = len(response.data)
            self.send_response(response.status_code)
            for name, value in response.headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.data)
        except (HangUp, ConnectionError):
            self.close_connection = True
        request.close()

    do_GET = do_POST = do_PUT = serve

    def log_message(self, *_):
        pass
