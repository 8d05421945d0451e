"""Forward."""
# ruff: noqa
from gate.github.artifacts.transfer import Files as Files, Uploads as Uploads, _Answer as _Answer, _MOST_NAMESAKES as _MOST_NAMESAKES, _SERVICE as _SERVICE, _STORAGE_VERSION as _STORAGE_VERSION, _zip as _zip, artifact_name as artifact_name
