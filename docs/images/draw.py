#!/usr/bin/env python3
"""Runs the examples, and redraws the pictures of docs/validation.md. It needs NumPy and Matplotlib."""

import argparse
import csv
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

Array = NDArray[Any]
HERE = Path(__file__).resolve().parent
BLUE, ORANGE, GREEN, GREY = "#2b6cb0", "#dd6b20", "#2f855a", "#718096"
LAWS = (("energy", "conserving law", BLUE), ("paper", "the paper's law", ORANGE))


@dataclass
class Runs:
    build: Path
    reuse: bool
    done: set[Path] = field(default_factory=set)

    def run(self, program: str, line: str) -> Path:
        """Returns the directory of the results."""
        words = line.split()
        out = self.build / "validation" / "_".join([program, *(word.lstrip("-") for word in words)])
        printed = out / "printed.txt"
        if out not in self.done and not (self.reuse and printed.exists()):
            command = [str(self.build / "examples" / f"polyoverlap-{program}"), *words, "--out", str(out)]
            printed.write_text(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
        self.done.add(out)
        print(f"$ polyoverlap-{program} {line}\n{printed.read_text()}", flush=True)
        return out

    def table(self, program: str, line: str) -> Array:
        return np.genfromtxt(next(self.run(program, line).glob("*.csv")), delimiter=",", names=True)


@dataclass
class Frame:
    faces: list[Array]  # The corners of each.
    bodies: Array  # For each face, as is the next.
    radii: Array


def read_frame(directory: Path, which: int) -> Frame:
    entry = ElementTree.parse(next(directory.glob("*.pvd"))).findall("Collection/DataSet")[which]
    elements = ElementTree.parse(directory / entry.attrib["file"]).iter("DataArray")
    arrays = {item.attrib["Name"]: np.array((item.text or "").split(), float) for item in elements}
    loops = np.split(arrays["connectivity"].astype(int), arrays["offsets"].astype(int)[:-1])
    points, firsts = arrays["position"].reshape(-1, 3), [loop[0] for loop in loops]
    return Frame([points[loop] for loop in loops], arrays["body"][firsts], arrays["radius"][firsts])


def paint(
    axes: Axes, frame: Frame, colours: Array, view: tuple[float, float], ranks: Array | None = None
) -> None:
    """Paints the faces that look at the eye, by rank and then from the back. The view is two angles."""
    turn, rise = np.radians(view)
    eye = np.array([np.sin(turn) * np.cos(rise), -np.cos(turn) * np.cos(rise), np.sin(rise)])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    up = np.cross(eye, right)
    normals = np.array([np.cross(face, np.roll(face, -1, 0)).sum(0) for face in frame.faces])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-300
    light = 0.7 * eye - 0.35 * right + 0.62 * up
    shaded = colours * np.clip(0.45 + 0.75 * normals @ light, 0.4, 1)[:, None]
    nearness = np.array([face.mean(0) @ eye for face in frame.faces])
    order = np.lexsort((nearness, np.zeros(len(nearness)) if ranks is None else ranks))
    order = order[normals[order] @ eye > 0]
    outlines = [frame.faces[i] @ np.array([right, up]).T for i in order]
    width = 0.15 if ranks is None else 0.7
    axes.add_collection(
        PolyCollection(outlines, facecolors=shaded[order], edgecolors=0.45 * shaded[order], linewidths=width)
    )
    axes.margins(0.01)
    axes.autoscale_view()
    axes.set_aspect("equal")
    axes.set_axis_off()


def draw_drop(runs: Runs) -> Figure:
    figure, (force, dull, elastic) = plt.subplots(1, 3, figsize=(12, 3.5))
    types = (
        ("vertex_vertex", "vertex on vertex", BLUE),
        ("vertex_face", "vertex on face", ORANGE),
        ("edge_edge", "edge across edge", GREEN),
    )
    tables = {
        e: runs.table("dem", f"drop --restitution {e} --duration {end}")
        for e, end in ((0.1, 2), (0.5, 4), (1, 5.8))
    }
    for key, label, colour in types:
        for axes, e in ((force, 0.1), (dull, 0.5)):
            axes.plot(
                tables[e]["time_s"], tables[e][f"{key}_force_N"] / (2500 * 9.81), color=colour, label=label
            )
        elastic.plot(tables[1]["time_s"], tables[1][f"{key}_height_m"], color=colour)
    force.set(title="e = 0.1", xlabel="time, s", ylabel="force over weight", xlim=(0.4, 1))
    dull.set(title="e = 0.5", xlabel="time, s", ylabel="force over weight", xlim=(0.3, 2.5))
    elastic.set(title="e = 1", xlabel="time, s", ylabel="height of the lowest point, m")
    for axes in (force, dull, elastic):
        axes.axhline(1, color=GREY, linestyle=":")
    force.legend()
    return figure


def draw_reaction(runs: Runs) -> Figure:
    figure, axes = plt.subplots(figsize=(7, 3.6))
    axes.axhspan(0.9 * 104, 1.1 * 104, color=GREY, alpha=0.15, linewidth=0)
    for law, label, colour in LAWS:
        table = runs.table("dem", f"masonry --law {law}")
        axes.plot(1e3 * table["settlement_m"], table["reaction_N"], color=colour, label=label)
    axes.axhline(104, color=GREY, linestyle="--", label="reported: 104 N, with a band of 10%")
    axes.set(xlabel="settlement, mm", ylabel="reaction on the sinking support, N", ylim=(0, None))
    axes.legend()
    return figure


def draw_wall(runs: Runs) -> Figure:
    directory = runs.run("dem", "masonry --law energy")
    first, last = read_frame(directory, 0), read_frame(directory, -1)
    before, after = (np.array([face.mean(0) for face in frame.faces]) for frame in (first, last))
    owners = [last.bodies == body for body in last.bodies]
    centres = np.array([before[own].mean(0) for own in owners])
    drops = 1e3 * (centres[:, 2] - np.array([after[own, 2].mean() for own in owners]))
    scale = ScalarMappable(Normalize(-1, 25), "YlOrBr")
    colours = np.array(scale.to_rgba(drops))[:, :3]
    colours[centres[:, 2] < 0] = (0.6, 0.65, 0.72)
    figure, axes = plt.subplots(figsize=(10, 4.1))
    paint(axes, last, colours, (14, 12), ranks=100 * np.round(centres[:, 2], 4) + centres[:, 0])
    figure.colorbar(
        scale,
        ax=axes,
        shrink=0.7,
        pad=0.01,
        label="drop, mm",
        boundaries=np.linspace(0, 20, 81),
        ticks=range(0, 21, 5),
    )
    return figure


def draw_energy(runs: Runs) -> Figure:
    figure, axes = plt.subplots(figsize=(7, 3.8))
    for law, label, colour in LAWS:
        for step, style in ((0.1, "-"), (0.025, "--")):
            table = runs.table("dem", f"tumble --law {law} --step {step} --frames 0")
            axes.semilogy(
                table["collisions"], table["drift"], style, color=colour, label=f"{label}, step {step}"
            )
    axes.set(xlabel="collisions", ylabel="largest relative change in energy so far", ylim=(1e-9, 1))
    axes.legend(ncols=2, loc="lower right")
    return figure


def draw_pile(runs: Runs) -> Figure:
    frame = read_frame(runs.run("dem", "pile --grains 2000 --frames 1"), -1)
    sizes = (frame.radii - frame.radii.min()) / np.ptp(frame.radii)
    figure, axes = plt.subplots(figsize=(8, 5.6))
    paint(axes, frame, plt.get_cmap("RdYlBu_r")(0.08 + 0.8 * sizes)[:, :3], (32, 24))
    return figure


def draw_cone_path(axes: Axes, table: Array, half_angle: float) -> None:
    """In millimetres, and turned so that the surface is level."""
    height, tilt = 10 / np.tan(np.radians(half_angle)), np.exp(-1j * np.radians(30))
    outline = np.array([-0.75j * height, 10 + 0.25j * height, -10 + 0.25j * height])
    centres = (1e3 * (table["dr_m"] + 1j * table["dz_m"]) - outline[0]) * tilt
    axes.axhspan(-50, 0, color="#e8d9b5", linewidth=0)
    for row in (0, 100, 200):
        corners = centres[row] + outline * np.exp(1j * table["psi_rad"][row]) * tilt
        axes.fill(corners.real, corners.imag, facecolor="#ffffff99", edgecolor=BLUE)
    axes.plot(centres.real, centres.imag, color=ORANGE)
    axes.set(
        title=f"{half_angle}° half-angle, at 0, t* and 2t*",
        xlabel="mm",
        ylabel="mm",
        aspect="equal",
        xlim=(-20, 18),
        ylim=(-25, 17),
    )


def draw_cone(runs: Runs) -> Figure:
    figure, (path, force, speed, turn) = plt.subplots(1, 4, figsize=(13, 3.6))
    with open(HERE.parents[1] / "tests/cone/smooth_cone.csv", newline="") as file:
        smooth = [row for row in csv.DictReader(file) if row["friction"] == "slip"]
    plots = (
        (force, "Fz_N", 1e-3, "force along z, kN"),
        (speed, "vz_mps", -1, "speed along z, m/s"),
        (turn, "psi_rad", 180 / np.pi, "turn toward the normal, degrees"),
    )
    for half_angle, colour in ((30, BLUE), (45, ORANGE), (60, GREEN)):
        table = runs.table("cone", f"--half-angle {half_angle}")
        rows = [row for row in smooth if float(row["beta_deg"]) == half_angle]
        for axes, column, factor, title in plots:
            axes.plot(table["t_over_tstar"], factor * table[column], color=colour, label=f"{half_angle}°")
            times, values = ([float(row[key]) for row in rows] for key in ("t_over_tstar", column))
            axes.plot(times, factor * np.array(values), "o", color=colour, fillstyle="none")
            axes.set(title=title, xlabel="t / t*")
        if half_angle == 45:
            draw_cone_path(path, table, half_angle)
    speed.plot([], [], "o", color=GREY, fillstyle="none", label="smooth cone")
    speed.legend()
    return figure


def main() -> None:
    drawings = {
        "drop": draw_drop,
        "reaction": draw_reaction,
        "wall": draw_wall,
        "energy": draw_energy,
        "pile": draw_pile,
        "cone": draw_cone,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build directory")
    parser.add_argument("--only", nargs="+", choices=drawings, default=list(drawings), help="these pictures")
    parser.add_argument("--reuse", action="store_true", help="keep the results of earlier runs")
    chosen = parser.parse_args()
    plt.rcParams.update(
        {
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "figure.constrained_layout.use": True,
        }
    )
    runs = Runs(chosen.build.resolve(), chosen.reuse)
    for name in chosen.only:
        drawings[name](runs).savefig(HERE / f"{name}.png", dpi=110)


if __name__ == "__main__":
    main()
