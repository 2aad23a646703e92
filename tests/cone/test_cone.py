"""The cone, against known solutions. Usage: test_cone.py PROGRAM

smooth_cone.csv is a converged solution of the same model for the smooth cone, made without the library.
"""

import itertools
import math
import unittest
from pathlib import Path

from program_test import ProgramTest, number, obj_box, read_table

CASE = ("tilt_deg", "beta_deg", "kf", "friction")
# The axial column, and the length, that give the scale of each column which is zero at no tilt.
AXIAL = {
    "Fr_N": ("Fz_N", 1),
    "Fr_body_N": ("Fz_N", 1),
    "K_Nm": ("Fz_N", 0.01),
    "vr_mps": ("vz_mps", 1),
    "vr_body_mps": ("vz_mps", 1),
    "omega_radps": ("vz_mps", 1 / 0.01),
    "psi_rad": ("dz_m", 1 / 0.01),
    "dr_m": ("dz_m", 1),
}


def largest(rows, column):
    return max(abs(float(row[column])) for row in rows)


class Cone(ProgramTest):
    def check_run(self, rows):
        """Returns the largest errors: over a column's largest value, and over the axial scale."""
        table, worst = self.columns("cone.csv"), [0.0, 0.0]
        for column in (name for name in rows[0] if name not in CASE):
            symmetric = largest(rows, column) == 0
            scale = largest(rows, AXIAL[column][0]) * AXIAL[column][1] if symmetric else largest(rows, column)
            for row in rows:
                found = table[column][table["t_over_tstar"].index(float(row["t_over_tstar"]))]
                error = abs(found - float(row[column])) / scale
                self.assertLess(error, 1e-9 if symmetric else 2e-3, (column, row))
                worst[symmetric] = max(worst[symmetric], error)
        return worst

    def test_the_default_pyramid_matches_the_smooth_cone(self):
        table, errors = read_table(Path(__file__).with_name("smooth_cone.csv")), []
        for (tilt, beta, kf, form), rows in itertools.groupby(table, lambda row: [row[key] for key in CASE]):
            sliding = "--sliding meridional" if form == "meridional" else ""
            self.findings(f"--tilt {tilt} --half-angle {beta} --friction {kf} {sliding}")
            errors.append(self.check_run(list(rows)))
        self.assertEqual(len(errors), 15)
        print("largest errors:", *(f"{max(kind):.2g}" for kind in zip(*errors, strict=True)))

    def test_a_flat_punch_from_a_file_stops_at_the_known_depth(self):
        """Poncelet's law: with B = 0, the depth is m ln(1 + A v^2 / C) / (2 density area A)."""
        (self.here / "punch.obj").write_text(obj_box("punch", (500, 0, 0), (520, 20, 30)))
        found = self.findings(
            "--mesh punch.obj --scale 0.001 --tilt 0 --friction 0 --B 0 --until 100 --rows 10"
        )
        self.assertIn("stopped by the soil at", found)
        expected = 0.04 * math.log(1 + 1.2 * 150**2 / 765) / (2 * 2000 * 4e-4 * 1.2)
        self.assertAlmostEqual(self.columns("cone.csv")["apex_depth_m"][-1] / expected, 1, delta=1e-4)

    def test_the_soil_separates_from_a_sharp_cone_that_yaws(self):
        self.findings("--half-angle 15 --tilt 70 --sides 32 --rows 40 --until 3")
        table = self.columns("cone.csv")
        buried = [table[name][-40:] for name in ("loaded_fraction", "vr_body_mps", "vz_body_mps")]
        slips = [(loaded, across / along) for loaded, across, along in zip(*buried, strict=True)]
        # The lee side lets go once the sideslip passes the half-angle, whose tangent is 0.27.
        self.assertLess(max(loaded for loaded, slip in slips if slip > 0.35), 0.85)
        self.assertAlmostEqual(min(loaded for loaded, slip in slips if slip < 0.2), 1)

    def test_soil_properties_are_fitted(self):
        found = self.findings("--yield-slope 1 --sides 16 --rows 10")
        self.assertAlmostEqual(number(found["A"]), 1.27, delta=0.01)

    def test_mistakes_are_named(self):
        self.assert_refusals(
            [
                ("--tilt 10", 2, "--out"),
                ("--out out --tilt 90", 2, "from 0 to 89"),
                ("--out out --A 1 --yield-slope 1", 2, "not both"),
                ("--out out --fit-from 200", 2, "less than --fit-to"),
                ("--out out --fit-to 5000", 2, "overtake its shock"),
                ("--out out --mesh absent.stl", 1, "absent.stl"),
            ]
        )


if __name__ == "__main__":
    unittest.main()
