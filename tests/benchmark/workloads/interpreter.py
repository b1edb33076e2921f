"""Spends its time all over the interpreter."""
import json
import re
import time


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


while time.process_time() < 4:
    fibonacci(18)
    rows = json.loads(json.dumps([{f"k{i}": [i, str(i)]} for i in range(2000)]))
    sorted(map(str, rows))
    re.findall(r"\d+", str(rows))
