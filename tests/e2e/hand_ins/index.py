"""An index for pip, npm and cargo, with a few packages that it makes itself. It prints its address.

It writes each request to `requests.log`. While the file `down` exists it fails, and with the file `later` it
also offers version 2 of `compass`.
"""

import hashlib
import io
import json
import tarfile
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MARK = Path("code-ran").absolute()


def tarball(top, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def add_python_file(name, file, contents):
    PAGES[f"/files/{file}"] = contents
    PAGES[f"/simple/{name}/"] = (
        PAGES.get(f"/simple/{name}/", b"") + f'<a href="/files/{file}">{file}</a>'.encode()
    )


def add_wheel(name, version, needs=(), code=""):
    module, packed = name.replace("-", "_"), io.BytesIO()
    info = f"{module}-{version}.dist-info"
    requirements = "".join(f"Requires-Dist: {need}\n" for need in needs)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr(f"{module}.py", f"VERSION = '{version}'\n{code}")
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requirements}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
    add_python_file(name, f"{module}-{version}-py3-none-any.whl", packed.getvalue())


def add_npm_package(name, needs, code=""):
    package = {"name": name, "version": "1.0.0", "dependencies": needs, "bin": {name: "tool.js"}}
    package["scripts"] = {hook: f"touch {MARK}" for hook in ("preinstall", "install", "prepare", "prepack")}
    files = {"package.json": json.dumps(package), "index.js": code, "tool.js": "#!/usr/bin/env node\n"}
    path = f"/npm/{name}/-/{name}-1.0.0.tgz"
    PAGES[path] = tarball("package", files)
    version = {
        **package,
        "dist": {"tarball": ADDRESS + path, "shasum": hashlib.sha1(PAGES[path]).hexdigest()},
    }
    page = {"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}}
    PAGES[f"/npm/{name}"] = json.dumps(page).encode()


def add_crate(name, version, needs, code):
    project = f"[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n[dependencies]\n"
    project += "".join(f"{need} = '1'\n" for need in needs)
    crate = tarball(f"{name}-{version}", {"Cargo.toml": project, "src/lib.rs": code})
    PAGES[f"/crates/{name}/{version}/download"] = crate
    wish = {"req": "^1", "features": [], "optional": False, "default_features": True, "kind": "normal"}
    line = {"name": name, "vers": version, "deps": [{"name": need, **wish} for need in needs], "features": {}}
    path = f"/cargo/{name[:2]}/{name[2:4]}/{name}"
    PAGES[path] = (
        PAGES.get(path, b"")
        + json.dumps({**line, "cksum": hashlib.sha256(crate).hexdigest()}).encode()
        + b"\n"
    )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        with open("requests.log", "a") as log:
            print(self.path, file=log)
        if Path("later").exists() and "/files/compass-2.0-py3-none-any.whl" not in PAGES:
            add_wheel("compass", "2.0", ["needle"])
        self.send_response(502 if Path("down").exists() else 200 if self.path in PAGES else 404)
        body = PAGES.get(self.path, b"")
        self.send_header(
            "Content-Type", "text/html" if self.path.startswith("/simple") else "application/json"
        )
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
ADDRESS = f"http://127.0.0.1:{server.server_port}"
PAGES = {"/cargo/config.json": json.dumps({"dl": f"{ADDRESS}/crates"}).encode()}

add_wheel("compass", "1.0", ["needle"])
for plain in ("needle", "networkx", "gymnasium", "numpy", "labyrinth-gym"):
    add_wheel(plain, "1.30")
add_wheel("wants-gym", "1.0", ["labyrinth_gym"])
add_wheel("wants-address", "1.0", [f"source-only @ {ADDRESS}/files/source-only-1.0.tar.gz"])
add_python_file(
    "source-only", "source-only-1.0.tar.gz", tarball("source-only-1.0", {"setup.py": f"open('{MARK}', 'w')"})
)

add_npm_package("needle", {}, "module.exports = 'needle'")
add_npm_package("compass", {"needle": "^1"}, "module.exports = require('needle')")
add_npm_package("wants-address", {"needle": f"http://localhost:{server.server_port}/elsewhere/needle.tgz"})
PAGES["/elsewhere/needle.tgz"] = PAGES["/npm/needle/-/needle-1.0.0.tgz"]

add_crate("needle", "1.0.0", [], "pub const VERSION: u32 = 0;")
add_crate("needle", "1.1.0", [], "pub const VERSION: u32 = 1;")
add_crate("compass", "1.0.0", ["needle"], "pub use needle::VERSION;")

print(ADDRESS, flush=True)
server.serve_forever()
