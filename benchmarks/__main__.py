"""Run the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

available = [
    path.stem
    for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
    if "\ndef main(" in path.read_text("utf-8")
]
if unknown := set(sys.argv[1:]) - set(available):
    sys.exit(
        f"No benchmark {min(unknown)}. Choose from {', '.join(available)}."
    )
for name in sys.argv[1:] or available:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
