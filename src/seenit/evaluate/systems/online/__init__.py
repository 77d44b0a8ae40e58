"""Online video methods: each keeps a bounded memory of visual tokens, and has no ears and no text.

They are the published methods on a common backbone, the `scenes` model, and not their authors' checkpoints.
"""

from seenit.evaluate.systems.online.flash_vstream import FlashVStream
from seenit.evaluate.systems.online.ma_lmm import MaLmm
from seenit.evaluate.systems.online.moviechat import MovieChat

__all__ = ["FlashVStream", "MaLmm", "MovieChat"]
