"""The parts of a study as parameters, for its flags and its bar. Importing this loads no library."""

from shapedesk.core.parameters import Domain, Parameter
from shapedesk.methods.registry import AUTO, METHODS, TANGENTS

STUDY = Parameter(
    "study", "Study", "A saved study, which the other options then change.", domain=Domain.RESULT
)
WHERE = Parameter(
    "where",
    "Objects",
    "Take only some objects, as in site=Ur, class!=bowl,jar, status=accepted or 'height>10'.",
    many=True,
)
LABEL_COLUMN = Parameter(
    "label_column",
    "Class",
    "Any column of the catalogue can stand for the class.",
    unset="The objects' own",
    domain=Domain.COLUMN,
)
GROUP_BY = Parameter(
    "group_by",
    "Keep together",
    "Objects from one grave, site or workshop are often near twins. Name that column, and none of them is "
    "used to predict another, and tests shuffle them as one. The project keeps the choice.",
    unset="Only views",
    domain=Domain.COLUMN,
)
METHOD = Parameter(
    "method", "Method", "How shapes are compared.", choices=(AUTO, *METHODS, *TANGENTS), unset=AUTO
)
CLASSIFIER = Parameter(
    "classifier",
    "Classifier",
    "For scores and predictions. knn lets the nearest objects vote, and kernel weighs them all. The default "
    "is kernel for the automatic method, and knn for any other.",
    choices=("knn", "kernel"),
    unset="Automatic",
)
SHAPE = Parameter(
    "shape",
    "Compare",
    "What stands for a vessel: its outline, its section, its silhouette with handles, or its rim. The "
    "default is the section if every object has one. A study of mostly rim sherds is explored by rim.",
    choices=("outline", "section", "silhouette", "rim"),
    unset="Automatic",
)
RIM_LENGTH = Parameter(
    "rim_length",
    "Length of a rim",
    "How far from the lip rims are cut: in the sections' unit, or in wall thicknesses if some have no scale. "
    "Longer rims tell more, but more sherds are too short.",
    0.0,
    unset="What nearly all keep",
)
USE_SIZE = Parameter(
    "use_size",
    "Size counts",
    "Let true size count in scores and predictions, as far as it tells the classes apart. It comes from the "
    "scale, and never from pixels. An object without one is classified by its shape.",
    False,
)
SIZE_COLUMN = Parameter(
    "size_column",
    "Size from",
    "A column of numbers that gives the sizes, in place of the scale. Naming one makes size count.",
    unset="The scale",
    domain=Domain.COLUMN,
)
REFERENCE = Parameter(
    "references",
    "Classify against",
    "Another project or a pack, whose classes are learnt too. It is only read. The default is the references "
    'that the project keeps, and "" is none.',
    many=True,
    flag="--reference",
    domain=Domain.FILE,
)
ACCEPTED = Parameter(
    "accepted",
    "Count accepted predictions",
    "Score and test the classes that the program proposed too. They agree with it already, so they flatter.",
    False,
)
