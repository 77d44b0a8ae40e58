"""What a story shows besides people: a library's sample `photo`, a `note` on coloured paper, or `shelves` of boxes."""

from PIL import Image, ImageDraw, ImageFont, ImageOps

from seenit.demo.studio import sample_photo

WALL, WOOD, INK = "#d8d2c4", "#7a5230", "#1a1a24"
MARGIN = 24


def drawn(prop, size):
    if "photo" in prop:
        framed = ImageOps.pad if prop.get("whole") else ImageOps.fit
        return framed(Image.fromarray(sample_photo(*prop["photo"].split("/", 1))), size)
    picture = Image.new("RGB", size, WALL)
    pen = ImageDraw.Draw(picture)
    if "note" in prop:
        _card(pen, (MARGIN, 3 * MARGIN, size[0] - MARGIN, size[1] - 3 * MARGIN), prop["paper"], prop["note"])
    else:
        _shelves(pen, prop["shelves"], *size)
    return picture


def _shelves(pen, shelves, width, height):
    """From the top shelf down, each a row of [colour, label]."""
    room, slot = height // len(shelves), width // max(map(len, shelves))
    for row, boxes in enumerate(shelves):
        board = (row + 1) * room - MARGIN
        pen.rectangle((0, board, width, board + MARGIN // 2), WOOD)
        for column, (colour, label) in enumerate(boxes):
            left, right = column * slot + MARGIN, (column + 1) * slot - MARGIN
            pen.rectangle((left, row * room + MARGIN // 2, right, board), colour, INK, 2)
            _card(pen, (left + MARGIN, board - 3 * MARGIN, right - MARGIN, board - MARGIN), "white", [label])


def _card(pen, box, paper, lines):
    left, top, right, bottom = box
    pen.rectangle(box, paper, INK, 2)
    text, middle = "\n".join(lines), ((left + right) / 2, (top + bottom) / 2)
    for points in range(48, 10, -2):
        style = {"font": ImageFont.load_default(points), "anchor": "mm", "align": "center", "spacing": points // 2}
        text_left, text_top, *_ = pen.textbbox(middle, text, **style)
        if min(text_left - left, text_top - top) >= MARGIN / 2:
            break
    pen.text(middle, text, INK, **style)
