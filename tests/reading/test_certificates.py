"""Downloads from a loopback HTTPS server, whose certificate the test makes."""

import hashlib
import shutil
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from explorer.errors import Refusal
from explorer.reading import public
from explorer.work import finish

DATA = b"text,label\n" + b"a good film,pos\na dull film,neg\nvery good,pos\nvery dull,neg\n"
linux = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, trust needs an installation")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(DATA)

    def log_message(self, *_):
        pass


@pytest.fixture
def certificate(request, tmp_path, monkeypatch):
    """Serves the set "films" with a self-signed certificate for the given name."""
    if not shutil.which("openssl"):
        pytest.skip("Making a certificate needs openssl.")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    (settings := tmp_path / "openssl.cnf").write_text(
        "[req]\nprompt=no\ndistinguished_name=name\nx509_extensions=more\n[name]\nCN=Campus\n"
        f"[more]\nsubjectAltName={getattr(request, 'param', 'IP:127.0.0.1')}\n"
    )
    words = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-config", settings]
    subprocess.run(["openssl", *words, "-out", certificate, "-keyout", key], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        url = f"https://127.0.0.1:{server.server_port}/films.csv"
        file = public.PublicFile(
            "films.csv", url, hashlib.sha256(DATA).hexdigest(), len(DATA), False
        )
        films = public.PublicSet("Films", "", 4, "", "", {"pos": "good", "neg": "bad"}, (file,))
        monkeypatch.setattr(public, "catalogue", lambda: {"films": films})
        monkeypatch.setattr(public, "cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield certificate
        server.shutdown()


def test_an_unknown_certificate_is_named_as_the_cause(certificate, tmp_path):
    with pytest.raises(Refusal, match="does not trust the certificate of 127") as refusal:
        finish(public.fetch("films"))
    assert "offline" not in str(refusal.value)
    assert not (tmp_path / "cache").exists()


@linux
def test_a_certificate_that_the_system_trusts_is_accepted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert len(finish(public.fetch("films")).corpus) == 4


@linux
@pytest.mark.parametrize("certificate", ["DNS:other.invalid"], indirect=True)
def test_a_trusted_certificate_for_another_host_is_refused(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with pytest.raises(Refusal, match=r"certificate.*mismatch"):
        finish(public.fetch("films"))
