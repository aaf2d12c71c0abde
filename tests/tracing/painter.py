"""Maps painted in many manners, each from a seed. They share no drawing code with hexsim."""

import io
from dataclasses import replace
from itertools import pairwise

import cv2
import networkx as nx
import numpy as np
from PIL import Image

from sim.board import Board
from sim.board.image import MapImage, project, scaling
from sim.formats.images import Scan
from sim.grid import Grid
from sim.tracing.placing import centres, outline

PAPERS = [(240, 232, 205), (250, 248, 240), (205, 215, 165), (226, 205, 160), (215, 215, 210)]
MANNERS = ["tinted", "organic", "symbols", "two inks"]
# The share of the map, the tint and the marks of each terrain.
TERRAIN = {
    "woods": (0.17, (110, 160, 90), "trees"),
    "rough": (0.12, (190, 160, 110), "dots"),
    "lake": (0.06, (140, 185, 220), None),
    "swamp": (0.06, (170, 195, 170), "tufts"),
    "mountain": (0.07, (150, 120, 90), "peaks"),
}


def painted(seed, busy=True, columns=28, rows=20, pitch=None, kind=None):
    """The picture, the board that it shows, and its style. It has six terrains if busy, or else three."""
    random = np.random.default_rng(seed)
    grid = Grid(["flat", "pointy"][random.integers(2)], columns, rows, ["even", "odd"][random.integers(2)])
    names = [*random.permutation([*TERRAIN])[:4]] if busy else ["woods"]
    sheet = (kind or Sheet)(grid, pitch or random.integers(40, 100), random)
    lines, manner = sheet.GRIDS[seed % len(sheet.GRIDS)], MANNERS[seed // 2 % len(MANNERS)]
    terrain = _terrain(grid, [str(name) for name in names], random)
    for name, layer in terrain.items():
        sheet.paint(name, layer, manner)
    if shaded := random.random() < 0.4:
        sheet.shade()
    sheet.rule(lines)
    rivers = _rivers(grid, terrain, random)
    routes = {"road": _routes(grid, terrain, 9, random), "railroad": _routes(grid, terrain, 4, random)}
    sheet.draw_rivers(rivers)
    sheet.draw_routes(routes, manner == "two inks")
    sheet.letter(terrain["town"])

    hexsides = {name: np.zeros((*grid.shape, 6), bool) for name in ("river", *routes)}
    pairs = {name: [pair for way in ways for pair in pairwise(way)] for name, ways in routes.items()}
    pairs["river"] = [sorted({*one} & {*other}) for way in rivers for one, other in pairwise(way)]
    for name, found in pairs.items():
        for one, other in found:
            hexsides[name][(*one, grid.direction(one, other))] = True
            hexsides[name][(*other, grid.direction(other, one))] = True
    board = Board.from_arrays(terrain, hexsides, grid=grid.kind, shifted=grid.shifted)
    scan, matrix = sheet.scanned()
    style = f"{manner}, {lines} grid, {sheet.pitch} pixels" + ", shaded" * shaded + sheet.notes
    return scan, replace(board, image=MapImage(None, matrix)), style


def field(shape, size, random):
    """Smooth noise, whose bumps are about `size` across."""
    coarse = random.standard_normal([int(length / size) + 3 for length in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _terrain(grid, names, random):
    free, layers = np.ones(grid.shape, bool), {}
    for name in [*names, "town"]:
        height = np.where(free, field(grid.shape, 0.5 if name == "town" else 2.5, random), -9)
        layers[name] = height > np.quantile(height, 1 - TERRAIN.get(name, [0.04])[0])
        free &= ~layers[name]
    return layers


def _land(grid, terrain):
    dry = {*map(tuple, np.argwhere(~terrain.get("lake", terrain["town"] & False)).tolist())}
    return nx.Graph(
        (at, near) for at in sorted(dry) for d in range(6) if (near := grid.neighbour(*at, d)) in dry
    )


def _ways(graph, ends, count, random):
    for *_, data in graph.edges(data=True):
        data["weight"] = random.uniform(1, 3)
    ways = []
    for one, other in random.integers(len(ends), size=(count, 2)):
        if one != other and nx.has_path(graph, ends[one], ends[other]):
            ways.append(nx.shortest_path(graph, ends[one], ends[other], "weight"))
    return ways


def _routes(grid, terrain, count, random):
    land = _land(grid, terrain)
    return _ways(land, [at for at in land if terrain["town"][at]], count + 1, random)


def _rivers(grid, terrain, random):
    """Ways from corner to corner. A corner is its three hexes."""
    land = _land(grid, terrain)
    sides = (
        [tuple(sorted((*side, third))) for third in nx.common_neighbors(land, *side)] for side in land.edges
    )
    corners = nx.Graph(ends for ends in sides if len(ends) == 2)
    return _ways(corners, sorted(corners), 4, random)


class Sheet:
    GRIDS = ("black", "grey", "faint", "white", "dashed", "corners")

    def __init__(self, grid, pitch, random):
        self.grid, self.pitch, self.random, self.notes = grid, int(pitch), random, ""
        self.matrix = scaling(pitch, origin=random.uniform(0.7, 2, 2) * pitch)
        self.centres = project(self.matrix, centres(grid))
        self.hexes = self.centres[:, :, None] + pitch * outline(grid.kind)
        width, height = (self.centres.max(axis=(0, 1)) + pitch * random.uniform(1, 4, 2)).astype(int)
        self.paper = np.array(PAPERS[random.integers(len(PAPERS))])
        self.pixels = np.empty((height, width, 3), np.uint8)
        self.pixels[:] = self.paper if random.random() < 0.5 else random.integers(40, 200, 3)
        self.pixels[self.mask(np.ones(grid.shape, bool)) > 0] = self.paper
        self.water = self.ink((70, 140, 205))

    def ink(self, colour):
        return np.clip(colour + self.random.normal(0, 10, 3), 0, 255).tolist()

    def mask(self, layer):
        mask = np.zeros(self.pixels.shape[:2], np.uint8)
        for corners in self.hexes[layer]:
            cv2.fillConvexPoly(mask, _fixed(corners), 255, shift=4)
        return mask

    def stroke(self, lines, colour, width, onto=None):
        onto, pixels = self.pixels if onto is None else onto, max(1, round(width * self.pitch))
        cv2.polylines(onto, [_fixed(line) for line in lines], False, colour, pixels, cv2.LINE_AA, 4)

    def paint(self, name, layer, manner):
        random, pitch = self.random, self.pitch
        if name == "town":
            colour = self.ink([(60, 55, 55), (170, 60, 50), (120, 120, 120)][random.integers(3)])
            blocks, size = (1, 0.22) if random.random() < 0.3 else (10, 0.07)
            for centre in self.centres[layer]:
                for spot in centre + random.normal(0, 0.13 * pitch, (blocks, 2)).clip(-pitch / 3, pitch / 3):
                    self.stroke([[spot, spot + random.normal(0, 0.03 * pitch, 2)]], colour, size)
            return
        _, tint, marks = TERRAIN[name]
        mask, tint = self.mask(layer), np.array(self.ink(tint))
        if manner != "tinted":  # the artist strays over the hexsides
            soft = cv2.blur(mask, (pitch // 2, pitch // 2))
            mask = soft + 30 * field(mask.shape, pitch / 3, random).clip(-3, 3) > 135
        if manner == "two inks" and marks:
            tint = self.paper * (0.8 if name in ("woods", "mountain") else 0.95)
        if manner != "symbols" or not marks:
            self.pixels[mask > 0] = tint
        if marks and (manner != "tinted" or random.random() < 0.5):
            shape, each, width = {
                "trees": ([(0, 0), (0.01, 0)], 16, 0.1),
                "dots": ([(0, 0), (0.01, 0.01)], 45, 0.025),
                "tufts": ([(-0.08, 0), (0.08, 0), (0, 0), (0, -0.06)], 9, 0.018),
                "peaks": ([(-0.12, 0.08), (0, -0.1), (0.12, 0.08)], 6, 0.03),
            }[marks]
            spots = random.random((each * mask.size // pitch**2, 2)) * mask.shape[::-1]
            spots = spots[mask[tuple(spots.astype(int).T[::-1])] > 0]
            self.stroke(spots[:, None] + pitch * np.array(shape), (0.65 * tint).tolist(), width)

    def shade(self):
        relief = sum(field(self.pixels.shape[:2], self.pitch * size, self.random) for size in (0.25, 1.5))
        self.pixels = (self.pixels * (0.95 + 0.035 * relief)[..., None]).clip(0, 255).astype(np.uint8)

    def rule(self, style):
        starts, ends = self.hexes.reshape(-1, 2), np.roll(self.hexes, -1, axis=2).reshape(-1, 2)
        pieces = {
            "dashed": [(0, 0.12), (0.3, 0.42), (0.58, 0.7), (0.88, 1)],
            "corners": [(0, 0.22), (0.78, 1)],
        }
        ruled, colour = self.pixels.copy(), (255, 255, 255) if style == "white" else (30, 30, 30)
        for piece in pieces.get(style, [(0, 1)]):
            lines = np.stack([starts + share * (ends - starts) for share in piece], axis=1)
            self.stroke(lines, colour, self.random.uniform(0.012, 0.03), ruled)
        strength = {"faint": 0.12, "grey": 0.4}.get(style, 0.8)
        self.pixels = cv2.addWeighted(ruled, strength, self.pixels, 1 - strength, 0)

    def draw_rivers(self, rivers):
        stray, width = self.random.uniform(0.01, 0.05), self.random.uniform(0.05, 0.15)
        centres = self.centres + self.random.normal(0, 1.7 * stray * self.pitch, self.centres.shape)
        lines = [
            rounded([np.mean([centres[at] for at in corner], axis=0) for corner in way]) for way in rivers
        ]
        self.stroke(lines, self.water, width)
        if width > 0.1:
            self.stroke(lines, self.ink(TERRAIN["lake"][1]), width - 0.05)

    def draw_routes(self, routes, in_black):
        random, black = self.random, (35, 35, 35)
        for name, ways in routes.items():
            centres = self.centres + random.normal(0, 0.07 * self.pitch, self.centres.shape)
            lines = [rounded([centres[at] for at in way]) for way in ways]
            if name == "road":
                inks = [(190, 60, 45), (140, 95, 50), (235, 190, 70), (250, 250, 245)]
                choice = random.integers(len(inks))
                if choice > 1:
                    self.stroke(lines, (80, 70, 60), 0.1)
                self.stroke(lines, (95, 95, 95) if in_black and choice < 2 else self.ink(inks[choice]), 0.055)
                continue
            self.stroke(lines, black, 0.03)
            if random.random() < 0.7:
                for line in lines:
                    across = np.diff(line, axis=0)[::2, ::-1] * (1, -1)
                    across *= 0.06 * self.pitch / (np.hypot(*across.T)[:, None] + 1e-9)
                    self.stroke(np.stack([line[:-1:2] - across, line[:-1:2] + across], axis=1), black, 0.015)

    def letter(self, towns):
        def write(words, spot, size, colour):
            corner, scale = spot.astype(int).tolist(), size * self.pitch / 22
            cv2.putText(self.pixels, words, corner, 0, scale, colour, 1 + self.pitch // 80, cv2.LINE_AA)

        numbered, dotted = self.random.random(2) < (0.7, 0.3)
        for row, column in np.ndindex(self.grid.shape):
            centre = self.centres[row, column]
            if numbered:
                write(
                    f"{column + 1:02}{row + 1:02}",
                    centre - self.pitch * np.array([0.2, 0.28]),
                    0.11,
                    (70,) * 3,
                )
            if dotted:
                self.stroke([[centre, centre]], (60, 60, 60), 0.05)
            if towns[row, column]:
                name = "".join(self.random.choice([*"aeioubdglmnrst"], self.random.integers(4, 10))).title()
                write(name, centre + self.pitch * np.array([-0.4, 0.5]), 0.17, (20, 20, 20))

    def scanned(self):
        """Askew, creased, unevenly lit, blurred, grainy and compressed."""
        random, (height, width) = self.random, self.pixels.shape[:2]
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-1.2, 1.2), 1)
        turn[0] *= random.uniform(0.98, 1)
        self.stroke([[(width / 2, 0), (width / 2, height)]], (self.paper * 0.85).tolist(), 0.03)
        pixels = cv2.warpAffine(self.pixels, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
        pixels = cv2.GaussianBlur(pixels, (0, 0), random.uniform(0.4, 1.1))
        pixels = pixels * (0.96 + 0.025 * field((height, width), width / 2, random))[..., None]
        pixels += random.uniform(1, 6) * random.standard_normal((height, width, 1), np.float32)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
            file := io.BytesIO(), "JPEG", quality=int(random.integers(60, 92))
        )
        half = scaling(1, origin=(0.5, 0.5))
        return Scan(Image.open(file).convert("RGB"), (width, height)), half @ np.vstack(
            [turn, (0, 0, 1)]
        ) @ self.matrix


def _fixed(points):
    return np.rint(np.multiply(points, 16)).astype(np.int32)


def rounded(points):
    """With its corners cut, three times over."""
    points = np.array(points)
    for _ in range(3):
        cuts = np.stack(
            [0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1
        )
        points = np.vstack([points[0], cuts.reshape(-1, 2), points[-1]])
    return points
