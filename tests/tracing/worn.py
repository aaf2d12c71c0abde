"""Harder maps for the painter: any palette, routes that share one ink, clutter over the hexes, and stains."""

from itertools import pairwise

import cv2
import numpy as np

from tests.tracing.painter import TERRAIN, Sheet, field, rounded


class WornSheet(Sheet):
    GRIDS = ("grey", "centre dots", "faint", "corner dots", "black", "ticks", "white")
    ROUTES = (
        ("solid", "ties"),
        ("solid", "dashes"),
        ("double", "ties"),
        ("dashes", "ties"),
        ("solid", "chequers"),
    )

    def paint(self, name, layer, manner):
        if name in ("town", "lake") or self.random.random() < 0.3:
            return super().paint(name, layer, manner)
        random, pitch = self.random, self.pitch
        soft = cv2.blur(self.mask(layer), (pitch // 3, pitch // 3))
        mask = soft + 30 * field(soft.shape, pitch / 3, random).clip(-3, 3) > 130
        y, x = np.nonzero(mask)
        turn, waves = random.uniform(0, np.pi), 2 * np.pi / (pitch * random.uniform(0.1, 0.2))
        along, across = (waves * (x * np.cos(turn + way) + y * np.sin(turn + way)) for way in (0, np.pi / 2))
        texture = [
            np.sin(along) > 0.5,  # hatching
            np.sin(along) + np.sin(across) > 0.8,  # a coarse screen
            field(soft.shape, pitch / 10, random)[mask] > 0.3,  # mottling
            np.abs(field(soft.shape, pitch / 4, random)[mask]) < 0.15,  # contours
        ][random.integers(4)]
        tint = np.clip(TERRAIN[name][1] + random.normal(0, 20, 3), 0, 255)
        wash = np.where(texture, 1, random.uniform(0, 0.7))[:, None]
        self.pixels[mask] = wash * tint * (1 - 0.2 * texture[:, None]) + (1 - wash) * self.paper
        return None

    def rule(self, style):
        corners, colour = self.hexes.reshape(-1, 2), self.ink((60, 55, 50))
        if style == "ticks":
            spokes = np.roll(self.hexes, -1, axis=2).reshape(-1, 2) - corners
            for start in (0, 0.88):
                ticks = np.stack([corners + share * spokes for share in (start, start + 0.12)], axis=1)
                self.stroke(ticks, colour, 0.02)
        elif style.endswith("dots"):
            spots = corners if style == "corner dots" else self.centres.reshape(-1, 2)
            self.stroke(np.stack([spots, spots], axis=1), colour, self.random.uniform(0.05, 0.11))
        else:
            super().rule(style)

    def draw_routes(self, routes, in_black):
        random, styles = self.random, self.ROUTES[self.random.integers(len(self.ROUTES))]
        ink = self.ink([(40, 40, 40), (40, 40, 40), (110, 70, 40), (160, 45, 40)][random.integers(4)])
        width, period = random.uniform(0.03, 0.05), random.uniform(0.14, 0.28)
        self.notes += f", routes {' and '.join(styles)}"
        for ways, style in zip(routes.values(), styles, strict=True):
            centres = self.centres + random.normal(0, 0.07 * self.pitch, self.centres.shape)
            drawn, lines = set(), []
            for way in ways:  # a stretch that two routes share is printed once
                line = self._evenly([centres[at] for at in way], period / 4)
                links = {frozenset(link) for link in pairwise(way)}
                new, old = (_away(line, centres, some) for some in (links - drawn, links & drawn))
                fresh = new < old + 0.15 * self.pitch
                runs = np.split(np.arange(len(fresh)), np.flatnonzero(np.diff(fresh)) + 1)
                lines += [line[run] for run in runs if fresh[run[0]] and len(run) > 2]
                drawn |= links
            self._route(lines, style, ink, width)

    def _evenly(self, points, step):
        line = rounded(points)
        gone = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
        marks = np.arange(0, gone[-1], step * self.pitch)
        return np.column_stack([np.interp(marks, gone, axis) for axis in line.T])

    def _route(self, lines, style, ink, width):
        """The points of each line are a quarter of the pattern's period apart."""
        dashes = [line[start : start + 3] for line in lines for start in range(0, len(line) - 2, 4)]
        if style in ("double", "chequers"):
            self.stroke(lines, ink, width + 0.05)
            self.stroke(lines if style == "double" else dashes, self.paper.tolist(), width)
        else:
            self.stroke(dashes if style == "dashes" else lines, ink, width)
        if style == "ties":
            for dash in dashes:
                across = (dash[2] - dash[0])[::-1] * (1, -1)
                across *= 0.07 * self.pitch / (np.hypot(*across) + 1e-9)
                self.stroke([[dash[1] - across, dash[1] + across]], ink, 0.018)

    def letter(self, towns):
        super().letter(towns)
        random, pitch, spots = self.random, self.pitch, self.centres.reshape(-1, 2)
        for spot in random.choice(spots, 5):
            words = "".join(random.choice([*"AEIOUBDGLMNRST"], random.integers(5, 11)))
            colour = self.ink([(30, 30, 30), (150, 40, 40), self.water][random.integers(3)])
            cv2.putText(self.pixels, words, spot.astype(int).tolist(), 2, pitch / 70, colour, 1, cv2.LINE_AA)
        for spot in random.choice(spots, random.integers(12)):  # counters that show the set-up
            low, high = ((spot + way * 0.27 * pitch).astype(int).tolist() for way in (-1, 1))
            cv2.rectangle(
                self.pixels, low, high, self.ink(random.choice([(200, 80, 70), (150, 160, 175)])), -1
            )
            cv2.rectangle(self.pixels, low, high, (30, 30, 30), 1)
            cv2.putText(
                self.pixels, "4-6", (low[0] + 2, high[1] - 4), 0, pitch / 130, (0, 0, 0), 1, cv2.LINE_AA
            )

    def scanned(self):
        age = (0.5 + 0.3 * field(self.pixels.shape[:2], 7 * self.pitch, self.random)).clip(0, 1)[..., None]
        yellowing = self.random.uniform(0, 1) * np.array([0.04, 0.1, 0.22], np.float32)
        self.pixels = (self.pixels * (1 - age * yellowing)).astype(np.uint8)
        return super().scanned()


def _away(line, centres, links):
    """How far each point is from the middle of the nearest link."""
    middles = np.reshape([np.mean([centres[at] for at in link], axis=0) for link in links], (-1, 2))
    return np.linalg.norm(line[:, None] - middles, axis=-1).min(axis=1, initial=np.inf)
