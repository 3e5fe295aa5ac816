"""Drives the core with cocotbext-axi, which shares nothing with our own simulation, on NIST's cases.

Run as a program, this builds both cores in the given folder and tests each. KYBER_VECTORS names the vectors.
"""

import json
import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

KEYGEN, LOAD_EK, LOAD_DK, ENCAPS, DECAPS, EXPORT_DK, ZEROIZE = range(1, 8)
DONE, BAD_HEADER, WRONG_LENGTH, NO_SUITABLE_KEY = range(4)
RANKS = {"ML-KEM-512": 2, "ML-KEM-768": 3, "ML-KEM-1024": 4}


def first_cases(name: str, function: str | None) -> list[tuple[int, dict[str, bytes]]]:
    """Returns k and the first case of each parameter set."""
    text = (Path(os.environ["KYBER_VECTORS"]) / "acvp" / name).read_text()
    cases = []
    for group in json.loads(text)["testGroups"]:
        if group.get("function") == function:
            case = group["tests"][0]
            fields = {key: bytes.fromhex(case[key]) for key in ("d", "z", "ek", "dk", "m", "c", "k") if key in case}
            cases.append((RANKS[group["parameterSet"]], fields))
    assert len(cases) == len(RANKS)
    return cases


def pauses(seed: int) -> Iterator[bool]:
    """Most pauses are brief, and a few outlast whatever the core can do without the bus."""
    generator = random.Random(seed)
    while True:
        yield generator.random() < 0.3
        if generator.random() < 0.001:
            yield from [True] * 1500


def request(command: int, k: int, data: bytes = b"") -> bytes:
    return bytes([command, k]).ljust(8, b"\0") + data


def reply(data: bytes = b"", status: int = DONE) -> bytes:
    return data + status.to_bytes(8, "little")


def conversation() -> Iterator[tuple[bytes, bytes]]:
    for k, case in first_cases("ML-KEM-keyGen-FIPS203.json", None):
        yield request(KEYGEN, k, case["d"] + case["z"]), reply(case["ek"])
        yield request(EXPORT_DK, k), reply(case["dk"])
    for k, case in first_cases("ML-KEM-encapDecap-FIPS203.json", "encapsulation"):
        yield request(LOAD_EK, k, case["ek"]), reply()
        yield request(ENCAPS, k, case["m"]), reply(case["c"] + case["k"])
        yield request(LOAD_DK, k, case["dk"]), reply()
        yield request(DECAPS, k, case["c"][:-8]), reply(status=WRONG_LENGTH)
        yield request(DECAPS, k, case["c"] + bytes(8)), reply(status=WRONG_LENGTH)
        yield request(DECAPS, 5, case["c"]), reply(status=BAD_HEADER)
        yield request(DECAPS, k, case["c"]), reply(case["k"])
        yield request(ZEROIZE, k), reply()
        yield request(DECAPS, k, case["c"]), reply(status=NO_SUITABLE_KEY)


@cocotb.test(timeout_time=5, timeout_unit="ms")
@cocotb.parametrize(pausing=[False, True])
async def queued_requests_get_their_replies(dut: Any, pausing: bool) -> None:
    """All requests are queued at once, as a DMA engine would, so each presses on the one before."""
    Clock(dut.aclk, 10, "ns").start()
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.aclk, dut.aresetn, reset_active_level=False)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.aclk, dut.aresetn, reset_active_level=False)
    for seed, end in enumerate((source, sink)):
        end.log.setLevel("WARNING")
        if pausing:
            end.set_pause_generator(pauses(seed))
    dut.aresetn.value = 0
    await ClockCycles(dut.aclk, 2)
    dut.aresetn.value = 1

    exchanges = list(conversation())
    for packet, _ in exchanges:
        await source.send(packet)
    for packet, expected in exchanges:
        assert bytes((await sink.recv()).tdata) == expected, f"header {packet[:8].hex()}"


def test_build(fast: int, folder: Path) -> None:
    file_list = Path(__file__).resolve().parents[3] / "fpga" / "kyber_accel.f"
    runner = get_runner("verilator")
    runner.build(
        sources=[file_list.parent / name for name in file_list.read_text().split()],
        hdl_toplevel="kyber_accel",
        parameters={"AllowExport": 1, "Fast": fast},
        timescale=("1ns", "1ps"),
        build_dir=folder,
    )
    tests, failures = get_results(runner.test(test_module=Path(__file__).stem, hdl_toplevel="kyber_accel"))
    if tests != 2 or failures:
        sys.exit(f"{failures} of {tests} tests failed")


if __name__ == "__main__":
    test_build(0, Path(sys.argv[1], "compact"))
    test_build(1, Path(sys.argv[1], "fast"))
