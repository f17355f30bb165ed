"""Twenty authors on the running app, each over a websocket of their own, as a browser has."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from sqlmodel import select
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from authoring.people.permissions import Actor
from authoring.questions.views import show
from authoring.store.tables import QuestionRow
from tests.benchmarks._clicks import cookie_for
from tests.benchmarks._questions import AUTHORS


def _run(socket, **state):
    """One run of the page. Gives the id and the inbox of each box that saves typing, by label."""
    socket.send(BackMsg(rerun_script=state).SerializeToString())
    boxes = {}
    while True:
        message = ForwardMsg.FromString(socket.recv(120))
        element = message.delta.new_element
        assert not element.HasField("exception"), "the screen failed"
        if (own := element.bidi_component).component_name == "editor":
            data = json.loads(json.loads(own.json)["json"])
            boxes[data["label"]] = own.id, data["typing"]["inbox"]
        ended = message.WhichOneof("type") == "script_finished"
        if ended and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
            return boxes


def crowd(workspace, url, edits):
    """Each edits the answer on Write. Gives the waits with pauses of 1 to 5 s, and with none.

    In the second part all twenty edit at the same instant. Every last edit must have been kept.
    """
    with workspace.database.transaction(writes=False) as db:
        query = select(QuestionRow.id).where(QuestionRow.stage != "retired")
        ids = {name: db.exec(query.filter_by(author=name).limit(1)).one() for name in AUTHORS}
    together = threading.Barrier(len(AUTHORS), timeout=240)

    def work(name):
        headers = {"Cookie": "=".join(cookie_for(workspace.root, name))}
        address, chance = f"ws{url[4:]}/_stcore/stream", random.Random(name)
        options = {"subprotocols": ["streamlit"], "proxy": None, "ping_interval": None}
        where = {"page_name": "write", "query_string": f"q={ids[name]}"}
        with connect(address, additional_headers=headers, open_timeout=60, **options) as socket:
            (box, inbox), waits = _run(socket, **where)["Answer"], []
            together.wait()
            for number in range(edits + 2):
                if number < edits:
                    time.sleep(chance.uniform(1, 5))
                else:
                    together.wait()
                typed, started = f"Typed {number} by {name}", time.perf_counter()
                sent = {"id": number, "text": typed, "bases": [], "inbox": inbox, "at": number}
                state = {"id": box, "json_value": json.dumps({"typed": {"": sent}})}
                _run(socket, **where, widget_states={"widgets": [state]})
                waits.append(time.perf_counter() - started)
        assert show(workspace, Actor(name), ids[name], working=True).draft.answer == typed
        return waits

    def guarded(name):
        try:
            return work(name)
        except threading.BrokenBarrierError:
            return None  # somebody else has the cause
        except Exception:
            together.abort()
            raise

    with ThreadPoolExecutor(len(AUTHORS)) as pool:
        waits = list(pool.map(guarded, AUTHORS))
    return [w for one in waits for w in one[:edits]], [w for one in waits for w in one[edits:]]
