"""Runs `model.py` in each folder named on standard input, and answers with its exit status.

Importing the libraries takes far longer than most scripts do, so it is done once. Each script then gets a fork of
this process: it sees nothing of an earlier script, and cannot import mlcore.
"""

import gc
import importlib
import multiprocessing
import os
import runpy
import sys

LIBRARIES = ("pandas", "sklearn.compose", "sklearn.ensemble", "sklearn.impute", "sklearn.neighbors", "xgboost")


def run_script(folder):
    os.chdir(folder)
    for descriptor, name in ((1, "stdout.txt"), (2, "stderr.txt")):
        os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)
    runpy.run_path("model.py", run_name="__main__")


def serve():
    sys.modules["mlcore"] = None
    for library in LIBRARIES:
        importlib.import_module(library)
    gc.freeze()  # or each fork's collector would touch, and so copy, the libraries' memory
    for line in sys.stdin:
        process = multiprocessing.get_context("fork").Process(target=run_script, args=[line.rstrip("\n")])
        process.start()
        process.join(timeout=600)
        process.kill()
        print(process.exitcode, flush=True)


if __name__ == "__main__":
    serve()
