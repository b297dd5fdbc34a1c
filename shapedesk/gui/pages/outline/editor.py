"""The model of the Outline page: the open object, its recipe, and the outline to draw. It draws nothing."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import count

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shapedesk.core.errors import ShapedeskError
from shapedesk.extraction.learned.choice import chosen
from shapedesk.extraction.learned.network import installed_network
from shapedesk.extraction.pipeline import Extraction, Picture
from shapedesk.extraction.recipe import Mode, Recipe
from shapedesk.geometry.curves import transformed
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.section import Section
from shapedesk.gui.document import Document
from shapedesk.gui.jobs import Request
from shapedesk.gui.pages.outline.correction_command import CorrectionCommand
from shapedesk.gui.pages.outline.look_ahead import LookAhead
from shapedesk.gui.pages.outline.open_picture import OpenPicture
from shapedesk.gui.pages.outline.preview import (
    Frames,
    PreviewRequest,
    PreviewResult,
    extract_preview,
    frames_of,
)
from shapedesk.project.item import Item, Photo
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.image_cache import (
    ImageCache,
    LoadedImage,
    Pyramid,
)
from shapedesk.workflows.correcting.pending import CorrectionState, PendingCorrections

_PREVIEW, _FIND, _FRAMES = "outline preview", "find a recipe", "frames"  # the kinds of background job


class Editor(QObject):
    """The open object. Tools `preview` a recipe while the mouse is down, and `commit` it on release."""

    interrupted = Signal()  # any gesture must end: another object is open, or undo has acted
    opened = Signal()
    changed = Signal()
    bared = Signal()  # a page without objects is to be shown, or left
    remarked = Signal(str)
    wants_scale_shared = Signal()
    wants_keyboard = Signal()  # typing is over
    wants_closer = Signal()  # the user has chosen the open object on its page
    added = Signal(str)  # one more object was taken from the photograph
    turned = Signal(str)  # this object is to be opened, as when undo or redo has changed it

    def __init__(self, document: Document, page: QWidget) -> None:
        super().__init__(page)
        self.document, self.page = document, page
        self.images = ImageCache(document.project)
        self.pending = PendingCorrections(self.images)
        self.id: str | None = None
        self.bare_page: Photo | None = None  # it is on show while no object is
        self._open, self._ahead = OpenPicture(document, self.images, self), LookAhead(document, self.images)
        self.result: PreviewResult | None = None
        self.trial: Recipe | None = None
        self._settled: Extraction | None = None  # the latest that was made in full
        self._numbers = count()
        self.frames: Frames = {}  # of the sections in the picture, once `find_frames` has been asked for
        self.has_model = installed_network() is not None
        self._encoded_for: object = None
        self._open.changed.connect(self._follow_picture)
        document.model_changed.connect(self._look_for_model)

    @property
    def item(self) -> Item | None:
        return self.document.project.items.get(self.id or "")

    @property
    def recipe(self) -> Recipe:
        """The recipe with every finished gesture, even one whose outline is still being traced."""
        return self.pending.recipe(self.id) if self.id and self.item and not self.damage else Recipe()

    @property
    def damage(self) -> str:
        """Why the stored recipe cannot be read, if it cannot."""
        try:
            if (item := self.item) and item.id not in self.pending:
                recipe_of(item)
        except ShapedeskError as error:
            return str(error)
        return ""

    @property
    def photo(self) -> Photo | None:
        return self._open.photo

    @property
    def image(self) -> LoadedImage | None:
        return self._open.image

    @property
    def missing(self) -> str:
        return self._open.missing

    @property
    def picture(self) -> Picture | None:
        return self.image.picture if self.image else None

    @property
    def pyramid(self) -> Pyramid | None:
        return self._open.pyramid

    @property
    def extraction(self) -> Extraction | None:
        return self.result.extraction if self.result else None

    @property
    def has_changed_photograph(self) -> bool:
        return self.image is not None and self.image.photo != self.photo and not self.bare_page

    @property
    def has_drifted(self) -> bool:
        return bool(self.result and self.item and self.result.differs_from == self.shown[0])

    @property
    def can_trace(self) -> bool:
        if not (item := self.item):
            return False
        return not ((self.missing and item.traced_from) or self.damage or self.has_changed_photograph)

    @property
    def has_threshold(self) -> bool:
        """Whether the object is traced at a threshold. Of sections, only a photographed edge is."""
        is_traced = not self.item or self.item.traced_from is not None
        return is_traced and (not self.recipe.section or bool(self.result and self.result.levels))

    @property
    def is_waiting(self) -> bool:
        return (self.id or "") in self.pending or bool(self.photo and not self.image and not self.missing)

    @property
    def _newer(self) -> Extraction | None:
        """The extraction to draw in place of the stored object, during a gesture and until it is stored."""
        return self.extraction if self.trial or (self.id or "") in self.pending else None

    @property
    def section(self) -> Section | None:
        """The section to draw, in the coordinates of `shown`."""
        source = self._newer or self.item
        return source.section if source else None

    @property
    def shown(self) -> tuple[Outline, np.ndarray]:
        """The outline to draw, which at rest is the stored one, and the matrix to the photograph."""
        if newer := self._newer:
            return newer.outline, np.linalg.inv(newer.transform)
        item = self.item
        assert item
        return item.outline, item.to_photo

    @property
    def overlay(self) -> np.ndarray:
        outline, to_photo = self.shown
        return transformed(outline.points, to_photo)

    @property
    def coarse(self) -> np.ndarray | None:
        """The model's new region, which is drawn at once, while its edge is being found at full size."""
        item, recipe = self.item, self.recipe
        if self.trial or not (item and item.id in self.pending and recipe.mode == Mode.LEARNED):
            return None
        traced = self.result.request.recipe.region if self.result else None
        return np.array(recipe.region.rings[0]) if recipe.region and recipe.region != traced else None

    def show(self, id: str | None, ahead: Sequence[str] = ()) -> None:
        """Open an object, or catch up with it. `ahead` are the likeliest to come next."""
        items = self.document.project.items
        item = items.get(id or "")
        self.bare_page = None if item else self.bare_page
        photo = item.photo if item else self.bare_page
        self._ahead.items = self.images.fitting(
            [items[each] for each in (id or "", *ahead) if each in items]
        )[1:]
        if (id, photo) != (self.id, self.photo):
            self.interrupt()
            self.id, self.result = id, None
            self._open.take(photo)
            self._settled = self._encoded_for = None
            self.has_model = installed_network() is not None
            self.opened.emit()
            self.read()
        self._catch_up()

    def show_bare(self, page: Photo | None) -> None:
        """Open a page that has no object, or leave it with None."""
        self.bare_page = page
        self.document.select([])
        self.bared.emit()

    def read(self) -> None:
        self._open.read() if self.photo and not self.image else self._ahead.read()

    def interrupt(self) -> None:
        self.interrupted.emit()
        self.trial = None

    def preview(self, recipe: Recipe | None) -> None:
        """Show a recipe without storing it, or go back to the stored one with None."""
        self.trial = recipe
        self._catch_up()

    def commit(self, title: str, recipe: Recipe, gesture: Hashable = None, anew: bool = False) -> None:
        """Store a recipe. A run with one `gesture` is one step of undo; `anew` traces an unchanged one."""
        self.trial = None
        if self.id and self.item and (recipe != self.recipe or anew):
            before = self.pending.add(self.id, recipe)
            self._trace(self.id)
            self.document.undo_stack.push(CorrectionCommand(title, self.id, before, self._restore, gesture))
        self._catch_up()

    def commit_unprompted(self, title: str, recipe: Recipe) -> None:
        """Store a recipe without its clicks and box, as an import would have chosen for it."""
        bare = recipe.with_region(None)
        if self.has_model:
            self.find_recipe(lambda picture, _: chosen(picture, bare), partial(self.commit, title))
        else:
            self.commit(title, bare)

    def find_recipe(
        self, find: Callable[[Picture, Recipe], Recipe], then: Callable[[Recipe], object]
    ) -> None:
        """Make a recipe from the picture in the background. It is dropped if the user goes on first."""
        id, recipe, item = self.id, self.recipe, self.item
        if not (item and (photo := item.traced_from)):
            return

        def take(found: Recipe) -> None:
            if (id, recipe) == (self.id, self.recipe):
                then(found)

        self.document.jobs.start(
            Request(
                _FIND,
                lambda _: find(self.images.load(photo).picture, recipe),
                take,
                on_error=self.remarked.emit,
            )
        )

    def find_frames(self, items: Sequence[Item]) -> None:
        def take(frames: Frames) -> None:
            self.frames = frames
            self.changed.emit()

        self.document.jobs.start(Request(_FRAMES, partial(frames_of, self.images, items), take))

    def _restore(self, id: str, state: CorrectionState) -> CorrectionState:
        if id not in self.document.project.items:
            return state
        self.interrupt()
        replaced = self.pending.restore(id, state)
        if state.pending:
            self._trace(id)
        self.turned.emit(id)
        self._catch_up()
        return replaced

    def _trace(self, id: str) -> None:
        # Each is a kind of its own and never checks for cancelling, so even closing the window waits for it.
        kind = f"correction {next(self._numbers)}"
        self.document.jobs.start(
            Request(
                kind,
                lambda _: self.pending.trace(id),
                on_error=partial(self._undo_failed, id),
                on_end=self._catch_up,
            )
        )

    def _undo_failed(self, id: str, problem: str) -> None:
        stack = self.document.undo_stack
        last = stack.command(stack.index() - 1)
        if isinstance(last, CorrectionCommand) and last.came_to_nothing(id, self.pending):
            last.setObsolete(True)
            stack.undo()
        self.remarked.emit(f"Nothing was changed. {problem.partition(' Undo ')[0]}")

    def _follow_picture(self) -> None:
        if self.image:
            self._ahead.read()
        self._catch_up()

    def _catch_up(self) -> None:
        """Request a preview of the newest recipe. While one is under way, the next waits for it."""
        item = self.item
        if item and self.can_trace and (self.image or not item.traced_from) and item.photo == self.photo:
            request = self._request(item)
            is_answered = self.result is not None and self.result.request == request
            if request and not is_answered and not self.document.jobs.is_busy(_PREVIEW):
                work = partial(extract_preview, self.images, item, self.picture, request)
                self.document.jobs.start(Request(_PREVIEW, work, partial(self._take_result, item.id)))
        self.changed.emit()

    def _request(self, item: Item) -> PreviewRequest | None:
        source, recipe = item.traced_from or item.as_read, self.trial or self.recipe
        if not self.trial and item.id not in self.pending:
            return PreviewRequest(source, recipe)
        seen = self.result.request if self.result else None
        draft = seen is not None and (seen.draft or seen.recipe.threshold != recipe.threshold)
        # A finished gesture is being traced in full already. Only a threshold key is worth a draft meanwhile.
        return PreviewRequest(source, recipe, draft, self._settled) if self.trial or draft else None

    def _take_result(self, id: str, result: PreviewResult) -> None:
        if id == self.id and (isinstance(source := result.request.source, Outline) or source == self.photo):
            if not self.result:
                self._ahead.trace()
            self.result = result
            self._settled = result.extraction if result.request.is_full else self._settled
            self._encode_ahead()
        self._catch_up()

    def _look_for_model(self) -> None:
        self.has_model, self._encoded_for = installed_network() is not None, None
        self._encode_ahead()
        self.changed.emit()

    def _encode_ahead(self) -> None:
        item, wanted = self.item, (self.id, self.recipe.crop)
        if self.has_model and item and wanted != self._encoded_for:
            self._encoded_for = wanted
            self._ahead.encode(item)
