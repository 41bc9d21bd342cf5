"""Run the named benchmarks, or all of them, each in a process of its own."""

import platform
import re
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

from joblib import cpu_count


def processor() -> str:
    """Its model, which on Linux only /proc knows."""
    about = Path("/proc/cpuinfo")
    text = about.read_text() if about.exists() else ""
    found = re.search(r"model name\s*: (.+)", text)
    return found[1] if found else platform.processor()


available = [
    path.stem
    for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
    if "\ndef main(" in path.read_text("utf-8")
]
if unknown := set(sys.argv[1:]) - set(available):
    sys.exit(
        f"No benchmark {min(unknown)}. Choose from {', '.join(available)}."
    )
libraries = (f"{p} {version(p)}" for p in ("NumPy", "SciPy", "scikit-learn"))
print(f"{cpu_count()} cores of {processor()}")
print(f"Python {platform.python_version()}", *libraries, sep=", ")
start = time.perf_counter()
for name in sys.argv[1:] or available:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
print(f"\nThat took {(time.perf_counter() - start) / 60:.0f} minutes.")
