"""A client for the gateway's benchmark. It prints the median time to the first byte, in ms.

It runs once on the host, straight against the provider, and once as a `command` agent.
"""

import http.client
import json
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

HOST = os.environ["OPENAI_BASE_URL"].split("/")[2]
HEADERS = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}


def first_byte(hold_seconds: float) -> float:
    messages = [{"role": "user", "content": "word " * 8000}]
    body = json.dumps({"stream": True, "messages": messages, "hold": hold_seconds})
    connection = http.client.HTTPConnection(HOST)
    start = time.perf_counter()
    connection.request("POST", "/v1/chat/completions", body.encode(), HEADERS)
    response = connection.getresponse()
    response.read(1)
    elapsed = time.perf_counter() - start
    if b"[DONE]" not in response.read():
        raise SystemExit("a stream did not finish")
    return elapsed * 1000


if sys.argv[1] == "one-at-a-time":
    print(statistics.median(first_byte(0) for _ in range(200)))
else:
    with ThreadPoolExecutor(100) as pool:
        print(statistics.median(pool.map(first_byte, [3.0] * 100)))
