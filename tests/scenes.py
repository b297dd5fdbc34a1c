"""Synthetic vessels and photographs with known outlines, of other kinds than the demo's."""

import io

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.interpolate import CubicSpline, PchipInterpolator
from shapely import LineString, Polygon, affinity


def overlap(a, b):
    a, b = (Polygon(each).buffer(0) for each in (a, b))
    return a.intersection(b).area / a.union(b).area


def pairs(text):
    return np.array([pair.split() for pair in text.split(",")], dtype=float)


def body(wall, elevation=0.0):
    """A vessel of height 1 from "height radius" pairs, seen from a little above if there is an elevation."""
    levels = np.linspace(0, 1, 250)
    side = np.column_stack([PchipInterpolator(*pairs(wall).T)(levels), levels])
    circles = [affinity.scale(shapely.Point(0, y).buffer(r, 24), 1, elevation) for r, y in side if elevation]
    return shapely.union_all([Polygon(np.concatenate([side, side[::-1] * [-1, 1]])), *circles])


def rod(course, thickness):
    points = pairs(course)
    line = CubicSpline(np.arange(len(points)), points)(np.linspace(0, len(points) - 1, 40))
    return LineString(line).buffer(thickness / 2)


def both(handle):
    return [handle, affinity.scale(handle, -1, 1, origin=(0, 0))]


JAR = "0 .16, .03 .16, .05 .15, .3 .33, .55 .38, .75 .28, .83 .18, .92 .18, 1 .23"
CUP = "0 .27, .05 .27, .07 .25, .3 .42, .7 .54, 1 .56"
JUG = "0 .17, .2 .3, .4 .33, .62 .22, .78 .14, 1 .17"
NECKED = "0 .14, .04 .14, .08 .09, .3 .25, .58 .34, .7 .29, .75 .14, .9 .13, .92 .14, .93 .18, 1 .2"
KANTHAROS = "0 .24, .03 .24, .1 .06, .3 .05, .38 .22, .5 .33, .7 .34, 1 .45"
KRATER = "0 .2, .06 .2, .1 .13, .4 .35, .62 .42, .72 .37, .75 .31, .92 .31, .93 .4, 1 .41"
BOWL = "0 .35, .06 .35, .1 .33, .4 .8, 1 1.1"

# The wall of each, and what is stuck on it.
HANDLED = {
    "mug": ("0 .38, .5 .4, 1 .41", [rod(".38 .25, .62 .35, .68 .65, .55 .82, .39 .78", 0.08)]),
    "neck amphora": (NECKED, both(rod(".27 .7, .29 .8, .26 .87, .12 .86", 0.04))),
    "kantharos": (KANTHAROS, both(rod(".3 .48, .56 .62, .7 1.05, .6 1.3, .45 1.2, .42 .98", 0.05))),
    "jug, handle level with the rim": (JUG, [rod(".28 .5, .42 .7, .38 .93, .26 .975, .15 .96", 0.05)]),
    "jar, handles from the rim": (JUG, both(rod(".28 .5, .4 .7, .36 .9, .26 .965, .15 .965", 0.05))),
    "spouted jug": (
        JUG,
        [rod(".28 .5, .4 .65, .33 .85, .14 .86", 0.05), rod("-.28 .42, -.42 .55, -.5 .72", 0.08)],
    ),
    "skyphos": (CUP, both(rod(".52 .86, .7 .88, .88 .92", 0.07))),
    "skyphos, handles flush": (CUP, both(rod(".52 .96, .7 .96, .9 .96", 0.07))),
    "stamnos": (JAR, both(rod(".36 .55, .44 .58, .48 .67", 0.05))),
    "knobs": (JAR, both(rod(".36 .52, .4 .52, .42 .52", 0.07))),
    "pierced lugs": (JAR, both(rod(".34 .62, .4 .68, .36 .75, .28 .73", 0.04))),
    "ring handles on the belly": (JAR, both(rod(".34 .36, .47 .4, .49 .54, .36 .59", 0.045))),
    "cup with a ring handle": (BOWL, [rod(".78 .42, 1.15 .4, 1.4 .7, 1.3 .9, 1.03 .88", 0.1)]),
    "high handle facing the camera": (KRATER, [shapely.box(-0.06, 0.9, 0.06, 1.13)]),
    "handle that shows no hole": (JUG, [rod(".28 .5, .38 .68, .32 .86, .13 .88", 0.05).convex_hull]),
}
PLAIN = {
    "jar": JAR,
    "krater": KRATER,
    "goblet": KANTHAROS,
    "goblet with a knop": "0 .25, .03 .25, .08 .05, .2 .04, .25 .1, .3 .04, .42 .05, .55 .25, 1 .33",
    "dish with a flat rim": "0 .7, .1 .7, .15 .68, .5 1.2, .86 1.5, .88 1.95, 1 2",
    "aryballos": "0 .05, .1 .3, .38 .43, .66 .3, .76 .08, .9 .08, .91 .28, 1 .29",
    "flat-shouldered bottle": "0 .18, .4 .25, .75 .32, .86 .27, .9 .07, .98 .06, 1 .08",
    "carinated bowl": "0 .3, .5 .85, .55 .86, .7 .72, 1 .8",
    "double gourd": "0 .14, .22 .3, .48 .11, .66 .19, .86 .05, 1 .05",
    "pointed amphora": "0 .03, .04 .04, .08 .025, .3 .13, .62 .21, .72 .07, .96 .06, .97 .08, 1 .08",
    "cordoned urn": "0 .22, .4 .4, .58 .42, .6 .445, .62 .42, .8 .39, .82 .41, .84 .38, 1 .35",
    "stepped foot": "0 .24, .03 .25, .05 .17, .08 .19, .1 .1, .16 .1, .18 .13, .2 .11, .5 .35, 1 .42",
    "psykter": "0 .2, .04 .2, .06 .15, .42 .16, .5 .33, .66 .41, .82 .3, .88 .14, .96 .14, 1 .18",
    "cup with an offset lip": "0 .4, .05 .4, .12 .1, .35 .09, .45 .5, .72 .85, .76 .83, 1 .93",
}


def vessel(name, tilt=0.0, elevation=0.0, slimness=1.0):
    """The silhouette and the handle-free truth, 500 pixels tall."""
    wall, handles = HANDLED.get(name) or (PLAIN[name], [])
    plain = body(wall, elevation)
    shapes = (shapely.union_all([plain, *handles]), plain)
    shapes = (affinity.scale(shape, 500 / slimness, 500, origin=(0, 0)) for shape in shapes)
    return [affinity.rotate(shape, tilt, origin=(0, 250)) for shape in shapes]


def pebble(centre, radius, seed=0, stretch=1.0):
    """An irregular shape, like a flake or a shell."""
    rng, turn = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 240, endpoint=False)
    reach = radius * (
        1 + sum(rng.normal(0, 0.22 / k) * np.cos(k * turn + rng.uniform(0, 7)) for k in range(2, 8))
    )
    return Polygon(np.column_stack([reach * np.cos(turn) / stretch, reach * np.sin(turn)]) + centre)


def coverage(shape, size):
    """How much of each pixel a shape covers, from 0 to 1."""
    fine = 4 if size[0] * size[1] < 1e6 else 2
    image = Image.new("L", (size[0] * fine, size[1] * fine))
    for part in shapely.get_parts(shape):
        for number, ring in enumerate([part.exterior, *part.interiors]):
            cells = (np.array(ring.coords) * [1, -1] + [0, size[1]]) * fine
            ImageDraw.Draw(image).polygon(cells.ravel().tolist(), 0 if number else 255)
    return np.asarray(image.reduce(fine), np.float32) / 255


def mottle(size, scale, seed):
    """Random blotches about `scale` pixels across, with a spread of 1."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=size[::-1]), scale)
    return (noise / noise.std())[..., None]


class Scene:
    """A photograph, painted from the back to the front."""

    def __init__(self, backdrop, size=(480, 400), top=None, weave=0.0):
        self.size = size
        grade = np.linspace(backdrop if top is None else top, backdrop, size[1])
        self.colours = np.broadcast_to(grade[:, None], (size[1], size[0], 3)).astype(np.float32)
        if weave:
            self.colours = self.colours + weave * (mottle(size, 0.8, 1) + 0.6 * mottle(size, 30, 2))

    def shadow(self, shape, depth=0.45, softness=7.0, offset=(14, -12)):
        shade = ndimage.gaussian_filter(coverage(affinity.translate(shape, *offset), self.size), softness)
        self.colours = self.colours * (1 - depth * shade[..., None])
        return self

    def add(self, shape, colour, texture=0.0):
        cover = ndimage.gaussian_filter(coverage(shape, self.size), 0.5)[..., None]
        paint = np.array(colour) + (
            texture * (mottle(self.size, 1.5, 3) + mottle(self.size, 9, 4)) if texture else 0
        )
        self.colours = self.colours * (1 - cover) + paint * cover
        return self

    def scale_bar(self, left, bottom, length=150, height=16):
        self.add(shapely.box(left, bottom, left + length, bottom + height), (240, 240, 240))
        squares = [
            shapely.box(x, bottom, x + length / 5, bottom + height)
            for x in left + length * np.r_[0, 0.4, 0.8]
        ]
        return self.add(shapely.MultiPolygon(squares), (15, 15, 15))

    def write(self, text, left, top, colour=(20, 20, 20), height=16):
        ink = Image.new("L", self.size)
        ImageDraw.Draw(ink).text((left, self.size[1] - top), text, 255, font_size=height)
        cover = np.asarray(ink)[..., None] / 255
        self.colours = self.colours * (1 - cover) + np.array(colour) * cover
        return self

    def pixels(self, noise=1.5, quality=88):
        grainy = self.colours + np.random.default_rng(0).normal(0, noise, self.colours.shape)
        return through_jpeg(grainy.clip(0, 255).astype(np.uint8), quality)


def through_jpeg(pixels, quality):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def silhouette(shape, size, dark=True, quality=60):
    cover = coverage(shape, size)
    return through_jpeg(np.rint(255 * (1 - cover if dark else cover)).astype(np.uint8), quality)


def hard_photographs():
    """For each kind of trouble, a function that gives the pixels, and the true shape."""
    flake = pebble((230, 220), 110, 1, 1.4)
    jar = affinity.translate(affinity.scale(body(JAR), 320, 320, origin=(0, 0)), 240, 40)
    foot, band = (jar.intersection(shapely.box(0, low, 480, high)) for low, high in ((0, 62), (170, 230)))
    label, ground = shapely.box(330, 20, 465, 100), affinity.scale(shapely.Point(240, 42).buffer(85), 1, 0.16)
    grey, white, clay, glaze = (150, 150, 152), (238, 238, 235), (190, 125, 80), (25, 22, 20)
    small, cut = (
        pebble((120, 250), 45, 2),
        affinity.translate(jar, 0, -70).intersection(shapely.box(0, 0, 480, 400)),
    )
    leaf = pebble((240, 260), 90, 3, 1.5).union(LineString([(240, 200), (250, 40)]).buffer(2))
    scenes = {
        "flint on white, with a shadow": (
            lambda: Scene(white).shadow(flake).add(flake, (130, 128, 125), 7),
            flake,
        ),
        "smooth grey stone on white": (
            lambda: Scene(white).shadow(flake, 0.25).add(flake, (150, 150, 150)),
            flake,
        ),
        "shell on black cloth": (
            lambda: Scene((22, 22, 24), weave=4).add(flake, (215, 200, 180), 10).scale_bar(40, 25),
            flake,
        ),
        "dark flint on black cloth": (
            lambda: Scene((16, 16, 17), weave=2).add(flake, (52, 50, 48), 5),
            flake,
        ),
        "tool on red cloth": (
            lambda: (
                Scene((150, 30, 40), weave=7).shadow(flake).add(flake, (120, 105, 90), 9).scale_bar(300, 30)
            ),
            flake,
        ),
        "grey tool on blue cloth": (
            lambda: Scene((50, 80, 150), weave=6).shadow(flake).add(flake, (92, 92, 92), 4),
            flake,
        ),
        "a label larger than the object": (
            lambda: (
                Scene(grey).add(small, clay, 6).add(label, white).write("1921.4 b", 345, 70).scale_bar(30, 30)
            ),
            small,
        ),
        "hard shadow": (lambda: Scene(white).shadow(jar, 0.35, 1.8, (16, -5)).add(jar, clay, 5), jar),
        "pale foot": (
            lambda: (
                Scene((190,) * 3, top=(90,) * 3)
                .shadow(ground, offset=(0, 0))
                .add(jar, glaze)
                .add(foot, (196, 182, 165), 3)
            ),
            jar,
        ),
        "band as bright as the backdrop": (
            lambda: Scene(grey).add(jar, glaze).add(band, (185, 140, 115)),
            jar,
        ),
        "band of the backdrop's own colour": (
            lambda: Scene(grey).add(jar, glaze).add(band, (140, 140, 140), 5),
            jar,
        ),
        "white pot on a graded backdrop": (
            lambda: Scene((225,) * 3, top=(70,) * 3).add(jar, (205, 200, 188), 2),
            jar,
        ),
        "white pot on white": (lambda: Scene((250,) * 3).shadow(jar, 0.12).add(jar, (228, 226, 220), 2), jar),
        "black pot on dark grey": (lambda: Scene((75,) * 3, top=(38,) * 3).add(jar, (16, 15, 15), 2), jar),
        "table and wall": (
            lambda: (
                Scene((200, 205, 215)).add(shapely.box(-9, -9, 490, 130), (110, 100, 95)).add(jar, clay, 5)
            ),
            jar,
        ),
        "cut by the frame": (lambda: Scene(grey).add(cut, glaze, 2), cut),
        "print with a white margin": (
            lambda: Scene(white).add(shapely.box(25, 22, 455, 385), (100, 100, 104)).add(jar, clay, 5),
            jar,
        ),
        "leaf with a thin stalk": (
            lambda: Scene(white).shadow(leaf, 0.2, 3, (4, -4)).add(leaf, (70, 110, 50), 6),
            leaf,
        ),
    }
    return {name: (lambda make=make: make().pixels(), shape) for name, (make, shape) in scenes.items()}
