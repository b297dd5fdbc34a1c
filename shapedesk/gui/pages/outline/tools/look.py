"""Look, and change nothing."""

from shapedesk.gui.pages.outline.tools.tool import Tool


class LookTool(Tool):
    name, icon, key_name = "Look", "hand-back-right-outline", "V"
    purpose = "Move the picture. With any other tool, hold the space bar"
    instruction = "If the outline is right, press A. If not, take a tool. Scroll to zoom, and drag to move."
    pans = True

    @property
    def obstacle(self) -> str:
        return ""
