"""A program on the real LangGraph that knows nothing of Stepback: e2e/langgraph-agent/agent.ts, in Python."""

import json
import operator
import runpy
import sqlite3
import sys
import time
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path
from typing import Annotated, TypedDict
from urllib.parse import parse_qs
from uuid import uuid4

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel

ran = []
is_resuming = False


def run_tool(name, args):
    ran.append({"name": name, "args": args})
    return f"{name} ok"


def respond(messages):
    """A prompt is its own script: a line of text, then a line of tool calls for each response."""
    asked = max(index for index, message in enumerate(messages) if message.type == "human")
    done = sum(message.type == "ai" for message in messages[asked:])
    rounds = messages[asked].content.split("\n")[done + 1 :]
    calls = json.loads(rounds[0]) if rounds else []
    return AIMessage(
        id=str(uuid4()),
        content="" if calls else "Done.",
        tool_calls=[{**call, "id": str(uuid4())} for call in calls],
        usage_metadata={"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
    )


class ScriptedModel(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        return ChatResult(generations=[ChatGeneration(message=respond(messages))])


def send_email(to: str, copies: int):
    """Sends an email."""
    return run_tool("send_email", {"to": to, "copies": copies})


def delete_file(path: str):
    """Deletes a file."""
    return run_tool("delete_file", {"path": path})


def lookup(query: str):
    """Looks something up."""
    return run_tool("lookup", {"query": query})


def agent(saver):
    gates = {"send_email": True, "delete_file": {"allowed_decisions": ["approve", "reject"]}}
    return create_agent(
        ScriptedModel(),
        [send_email, delete_file, lookup],
        middleware=[HumanInTheLoopMiddleware(gates)],
        checkpointer=saver,
    )


class Answers(MessagesState):
    answers: Annotated[list, operator.add]


def side_by_side(nodes, saver, state=Answers):
    graph = StateGraph(state)
    for name, node in nodes.items():
        graph.add_node(name, node).add_edge(START, name)
    return graph.compile(checkpointer=saver)


def asking(*questions):
    return lambda state: {"answers": [interrupt(question) for question in questions]}


def running(name):
    return lambda state: {"answers": [run_tool(name, {})]}


def ask_for_number(state):
    answer = interrupt("How many?")
    if not isinstance(answer, int):
        raise ValueError("Not a number.")
    return {"answers": [answer]}


def gate(saver):
    graph = StateGraph(Answers).add_node("review", asking("Deploy?")).add_node("deploy", running("deploy"))
    graph.add_edge(START, "review")
    graph.add_conditional_edges("review", lambda state: "deploy" if state["answers"][-1] == "yes" else END)
    return graph.compile(checkpointer=saver)


def quote(saver):
    def pay(state):
        return {"answers": [interrupt(f"{state['messages'][0].content} Pay {state['answers'][0]}?")]}

    graph = StateGraph(Answers).add_sequence([("price", lambda state: {"answers": [49]}), ("pay", pay)])
    return graph.add_edge(START, "price").compile(checkpointer=saver)


def functional(saver):
    @task
    def research():
        return run_tool("research", {})

    @entrypoint(checkpointer=saver)
    def flow(given):
        return {"answers": [research().result(), interrupt("Publish?")]}

    return flow


@task
def publish(name):
    return f"{name}: {interrupt(f'Publish {name}?')}"


@task
def review(name):
    return f"{publish(name).result()}, {interrupt(f'Announce {name}?')}"


@task
def check(name):
    return interrupt("Publish the last?") if name == 11 else "fine"


def in_tasks(job, *names):
    """Runs a task for each name, side by side, and then asks for itself."""

    def flow(given):
        running = [job(name) for name in names]
        return {"answers": [*(each.result() for each in running), interrupt("Delete the drafts?")]}

    return flow


class Deltas(TypedDict):
    messages: Annotated[list, DeltaChannel(lambda state, writes: sum(writes, state))]


def gated_tools(state):
    def result(name, args):
        allowed = name == "lookup" or interrupt({"tool_call": {"name": name, "args": args}}) == "yes"
        return run_tool(name, args) if allowed else "no"

    return {
        "messages": [
            ToolMessage(result(call["name"], call["args"]), id=str(uuid4()), tool_call_id=call["id"])
            for call in state["messages"][-1].tool_calls
        ]
    }


def delta(saver):
    graph = StateGraph(Deltas).add_node("tools", gated_tools)
    graph.add_node("model", lambda state: {"messages": [respond(state["messages"])]})
    graph.add_edge(START, "model").add_edge("tools", "model")
    graph.add_conditional_edges("model", lambda state: "tools" if state["messages"][-1].tool_calls else END)
    return graph.compile(checkpointer=saver)


def ask_then_run(name, args):
    """A tool that asks for itself. `send_email` gets there first, except when the run is resumed."""
    if (name == "send_email") == is_resuming:
        time.sleep(0.3)
    return run_tool(name, args) if interrupt({"tool_call": {"name": name, "args": args}}) == "yes" else "no"


def model(state):
    return {"messages": [respond(state["messages"])]}


def with_tool_node(saver, route):
    """The model, then a ToolNode that `route` leads to. Its name says nothing of what it is."""

    def send_email(to: str, copies: int):
        """Sends an email."""
        return ask_then_run("send_email", {"to": to, "copies": copies})

    def delete_file(path: str):
        """Deletes a file."""
        return ask_then_run("delete_file", {"path": path})

    graph = StateGraph(MessagesState).add_node(model).add_node("action", ToolNode([send_email, delete_file]))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", lambda state: route(state, state["messages"][-1].tool_calls))
    return graph.compile(checkpointer=saver)


def send_apart(state, calls):
    """The first goes as `create_agent` sends a call, and the second as `create_react_agent` does."""
    first, second = calls
    return [Send("action", [first]), Send("action", {"__type": "tool_call_with_context", "tool_call": second, "state": state})]


def tools_in_turn(saver):
    graph = StateGraph(MessagesState).add_sequence([model, ("tools", gated_tools)])
    return graph.add_edge(START, "model").compile(checkpointer=saver)


class Order(BaseModel):
    quantity: int
    serial: int
    due: datetime


class Typed(Answers):
    order: Order
    placed: datetime
    tags: set
    price: Decimal


def typed(saver):
    """One node stores values of several classes, and the next says what it was given."""

    def fill(state):
        order = Order(quantity=1, serial=2**64 - 1, due=datetime(2030, 1, 31, tzinfo=timezone.utc))
        return {"order": order, "placed": datetime(2029, 5, 6), "tags": {"gift"}, "price": Decimal("9.90")}

    def describe(state):
        order, tags, price = state["order"], state["tags"], state["price"]
        times = [f"{type(at).__name__} {at.date()}" for at in (order.due, state["placed"])]
        others = [f"{type(tags).__name__} {sorted(tags)}", f"{type(price).__name__} {price}"]
        return {"answers": [type(order).__name__, str(order.quantity), str(order.serial), *times, *others]}

    graph = StateGraph(Typed).add_sequence([fill, describe]).add_edge(START, "fill")
    return graph.compile(checkpointer=saver)


GRAPHS = {
    "agent": agent,
    "typed": typed,
    "subgraph": lambda saver: side_by_side({"mailer": agent(None)}, saver, MessagesState),
    "nested": lambda saver: side_by_side({"office": GRAPHS["subgraph"](None)}, saver, MessagesState),
    "questions": lambda saver: side_by_side({"order": asking("Which colour?", "Which size?")}, saver),
    "parallel": lambda saver: side_by_side(
        {"legal": asking("Legal?"), "budget": asking("Budget?"), "research": running("research")}, saver
    ),
    "tool-node": lambda saver: with_tool_node(saver, lambda state, calls: "action"),
    "sent-together": lambda saver: with_tool_node(saver, lambda state, calls: Send("action", calls)),
    "sent-apart": lambda saver: with_tool_node(saver, send_apart),
    "tools-in-turn": tools_in_turn,
    "strict": lambda saver: side_by_side({"count": ask_for_number}, saver),
    "gate": gate,
    "quote": quote,
    "functional": functional,
    "tasks": lambda saver: entrypoint(checkpointer=saver)(in_tasks(publish, "red", "blue")),
    "tasks-in-node": lambda saver: side_by_side({"flow": in_tasks(publish, "red", "blue")}, saver),
    "tasks-in-subgraph": lambda saver: side_by_side({"inner": GRAPHS["tasks-in-node"](None)}, saver),
    "crowd": lambda saver: entrypoint(checkpointer=saver)(in_tasks(check, *range(12))),
    "task-in-task": lambda saver: entrypoint(checkpointer=saver)(in_tasks(review, "red")),
    "delta": delta,
}


def through_helper(graph, given, config, database, command, timeout=None):
    helper = runpy.run_path(str(Path(__file__).parents[3] / "agent" / "stepback_langgraph.py"))
    return helper["invoke_with_approvals"](graph, given, config, database=database, command=command, timeout_seconds=timeout)


def invoke(request, saver):
    given = None
    if "prompt" in request:
        given = {"messages": [HumanMessage(request["prompt"], id=str(uuid4()))]}
    if "resume" in request:
        given = Command(resume=request["resume"])
    configurable = {"thread_id": request["thread"]}
    if "checkpoint" in request:
        configurable["checkpoint_id"] = request["checkpoint"]
    graph = GRAPHS[request["graph"]](saver)
    try:
        if "helper" in request:
            return through_helper(graph, given, {"configurable": configurable}, request["store"], **request["helper"])
        return graph.invoke(given, {"configurable": configurable}, durability=request.get("durability")) or {}
    except Exception as error:
        return {"error": str(error)}


def open_saver(store):
    """A URL names its schema. Only the suite for Postgres installs that saver."""
    if not store.startswith("postgres:"):
        return SqliteSaver(sqlite3.connect(store, check_same_thread=False))
    from langgraph.checkpoint import postgres
    from psycopg import connect, rows, sql

    url, _, query = store.partition("?")
    schema = parse_qs(query)["schema"][0]
    connection = connect(url, autocommit=True, row_factory=rows.dict_row)
    connection.execute(sql.SQL("SET search_path = {}").format(sql.Identifier(schema)))
    saver = (postgres.ShallowPostgresSaver if schema.startswith("Shallow") else postgres.PostgresSaver)(connection)
    saver.setup()
    return saver


store, saver = None, None
for line in sys.stdin:
    request = json.loads(line)
    if request["store"] != store or getattr(saver.conn, "closed", False):
        if saver:
            saver.conn.close()
        store = request["store"]
        saver = open_saver(store)
    ran.clear()
    is_resuming = "prompt" not in request
    result = invoke(request, saver)
    reply = {
        "ran": ran,
        "asks": [asked.value for asked in result.get("__interrupt__", [])],
        "messages": [message.content for message in result.get("messages", [])],
        "answers": result.get("answers", []),
        "error": result.get("error"),
    }
    print(json.dumps(reply), flush=True)
