"""Two ways to use the app: through its pages' forms with no browser, and as a real process."""

import io
import subprocess
import sys
import time
from contextlib import contextmanager

import lxml.html
import openpyxl

from lsa_index.app.web.app import create_app
from lsa_index.app.workspace.folder import Workspace

ORIGIN = "http://127.0.0.1:8000"
HOME = "/secret/"
QUESTION = "Where do koalas live, and what do they eat?"
RUBRIC = "They live in dry eucalypt forest. (2 points)\nThey eat eucalypt leaves. (1 point)"
CLASS = {
    "Student A_41_assignsubmission_file/a.txt": "Koalas live in dry eucalypt forest. They eat eucalypt leaves.",
    "Student B_42_assignsubmission_file/b.txt": "Their home is open gum woodland. They eat eucalypt leaves.",
    "Student C_43_assignsubmission_file/c.txt": "Student C thinks that koalas sleep a lot.",
    "Student D_44_assignsubmission_file/d.pages": "not read",
}
WORKSHEET = (
    "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments\n"
    + "".join(f"Participant {41 + n},Student {name},,6.00,-,\n" for n, name in enumerate("ABCD"))
)


class Teacher:
    """Opens pages, and sends their forms as a browser would."""

    def __init__(self, folder):
        self.workspace = Workspace(folder)
        self.client = create_app(self.workspace, "secret", 8000).test_client()
        self.root, self.tab = HOME, "first"

    def get(self, address):
        address = HOME if address == "/" else address
        address = address if address.startswith("/") else self.root + address
        headers = {"X-Tab": self.tab}
        return self.client.get(address, base_url=ORIGIN, follow_redirects=True, headers=headers)

    def wait(self):
        deadline = time.monotonic() + 120
        while self.root != HOME and any(map(self.get("state").json.get, ("doing", "is_learning"))):
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def open(self, address, *, wait=True):
        if wait:
            self.wait()
        response = self.get(address)
        assert response.status_code == 200, response.text
        return lxml.html.fromstring(response.text)

    def send(self, form, status=200, files=(), **values):
        """`files` are names and contents. A list gives a field's values in order."""
        data = {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(value)
        data |= {name.replace("__", "-"): value for name, value in values.items()}
        data["files"] = [
            (io.BytesIO(content if isinstance(content, bytes) else content.encode()), name)
            for name, content in dict(files).items()
        ]
        reply = self.client.post(
            form.action, data=data, base_url=ORIGIN, headers={"Origin": ORIGIN, "X-Tab": self.tab}
        )
        assert reply.status_code == status, reply.json
        self.reply = reply.json
        if reply.json.get("go"):
            self.root = reply.json["go"].rpartition("?")[0] or reply.json["go"]
            self.root = self.root.rpartition("/")[0] + "/"
        return reply.json.get("error") or reply.json.get("message")

    def form(self, address, name):
        """The first form whose id starts with `name`."""
        return self.open(address).xpath("//form[starts-with(@id, $name)]", name=name)[0]

    def set_up(self, files, rubric=RUBRIC, question=QUESTION):
        self.root = HOME
        self.send(self.form("/", "new"), title="Koalas")
        self.send(self.form("setup", "add-question"), text=question, rubric=rubric)
        self.send(self.form("setup", "add-essays"), files=files)
        return self

    def address_of(self, name):
        return self.open("essays").xpath("//th/a[. = $name]/@href", name=name)[0]

    def decide(self, name, point, choice="confirm", **more):
        forms = self.open(self.address_of(name)).xpath("//form[starts-with(@id, 'decide')]")
        return self.send(forms[point - 1], choice=choice, **more)

    def confirm(self, name):
        self.send(self.form(self.address_of(name), "confirm-all"), choice="confirm")

    def undo(self, way="undo", status=200):
        return self.send(self.form(self.root, "history"), status, **{way: "yes"})

    def undo_earlier(self, way="undo"):
        """A step that this tab did not make: the app asks first."""
        self.undo(way, 409)
        step = self.reply["ask"]["choices"][1]["value"]
        return self.send(self.form(self.root, "history"), step=step, **{way: "yes"})

    def total(self, name, total, **more):
        return self.send(self.form(self.address_of(name), "set-total"), total=total, **more)

    def comment(self, name, words, **more):
        form = self.open(self.address_of(name)).get_element_by_id("comment")
        return self.send(form, text=words, **more)

    def called(self, name):
        self.send(self.form("/", "marker"), marker=name)
        return self

    def copy(self, address="copy"):
        self.wait()
        return {"copy.lsa-index": self.get(address).data}

    def open_copy(self, files):
        self.send(self.form("/", "open"), files=files)
        return self

    def merge(self, other, **more):
        return self.send(self.form("back", "merge"), files=other.copy(), **more)

    def feedback(self, name):
        return self.open(self.address_of(name).replace("mark?", "feedback?")).find(".//main")

    def marks(self):
        """As the list shows them: a suggestion ends in "?"."""
        rows = self.open("essays").xpath("//tbody/tr")
        return {text(row[0]): text(row[1]).removesuffix(" suggested") for row in rows}

    def download(self, what, suggestions=""):
        self.wait()
        response = self.get(f"download?what={what}&suggestions={suggestions}")
        assert response.status_code == 200, response.text
        return response.data

    def sheet(self, what, suggestions=""):
        header, *rows = openpyxl.load_workbook(
            io.BytesIO(self.download(what, suggestions))
        ).active.values
        return [dict(zip(header, row, strict=False)) for row in rows]


def text(element):
    return " ".join(element.text_content().split())


@contextmanager
def running_app(folder, port=0):
    """The process, and the address that it prints."""
    command = [
        sys.executable,
        "-m",
        "lsa_index",
        "app",
        folder,
        "--port",
        str(port),
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()
