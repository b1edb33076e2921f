"""usage: hot.py SECONDS [STATUS]. Spends its time in planted_hot."""
import sys
import time


def planted_hot():
    total = 0
    for i in range(200000):
        total += i * i % 7
    return total


print("working", flush=True)
end = time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    planted_hot()
sys.exit(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
