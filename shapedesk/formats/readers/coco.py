"""COCO's JSON: the polygons on many pictures, each with a category."""

from collections import Counter
from pathlib import Path

import numpy as np

from shapedesk.core.progress import Progress
from shapedesk.formats.cells import clean
from shapedesk.formats.options import ReadOptions
from shapedesk.formats.readers.regions import json_with, largest_ring, regions
from shapedesk.formats.record import Contents, Record, check_count


def read(path: Path, options: ReadOptions, progress: Progress) -> Contents | None:
    if (content := json_with(path, "annotations")) is None or "images" not in content:
        return None
    check_count(len(content["annotations"]), path)
    images = {image["id"]: image for image in content["images"]}
    labels = {category["id"]: clean(str(category["name"])) for category in content.get("categories", ())}
    records, in_pieces = [], 0
    others: Counter[str] = Counter()
    for annotation in content["annotations"]:
        progress.check()
        polygons, image = annotation.get("segmentation"), images.get(annotation.get("image_id"))
        if not image:
            others["annotation of no picture"] += 1
        elif not (polygons and isinstance(polygons, list)):
            others["run-length mask" if polygons else "box"] += 1
        else:
            ring, has_more = largest_ring([np.array(each, dtype=float).reshape(-1, 2) for each in polygons])
            in_pieces += has_more
            size = (int(image["width"]), int(image["height"])) if image.get("height") else None
            label = labels.get(annotation.get("category_id"), "")
            id = str(annotation.get("id", ""))
            records.append(Record(id, 0, ring, label, image=image["file_name"], image_size=size))
    return regions(path, records, others, in_pieces)
