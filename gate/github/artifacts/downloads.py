"""Reads one file out of another run's artifact, in memory."""

import hashlib
import io
import zipfile
import zlib
from dataclasses import dataclass, field

from gate.github.artifacts.transfer import MOST_BYTES, send
from gate.github.failures import GitHubError, RetryBudget

_MOST_UNPACKED_BYTES = 500_000_000


@dataclass(frozen=True)
class Downloads:
    api_url: str
    repository: str
    token: str = field(repr=False)
    retries: RetryBudget
    most_bytes: int = MOST_BYTES
    most_unpacked_bytes: int = _MOST_UNPACKED_BYTES

    def read(self, artifact: int, member: str, digest: str | None) -> bytes:
        # The signed link lasts a minute, so each try asks for a new one.
        data = self.retries.retry(lambda: self._download(artifact))
        if digest and digest.lower() != f"sha256:{hashlib.sha256(data).hexdigest()}":
            raise GitHubError("the download does not match its digest")
        return self._unpack(data, member) if data.startswith(b"PK") else data  # An artifact can be a bare file.

    def _download(self, artifact: int) -> bytes:
        url = f"{self.api_url}/repos/{self.repository}/actions/artifacts/{artifact}/zip"
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        for _ in range(4):
            reply = send("GET", url, headers, most_bytes=self.most_bytes)
            if reply.location is None:
                return reply.content
            url, headers = reply.location, {}
        raise GitHubError("the download was redirected too often")

    def _unpack(self, data: bytes, member: str) -> bytes:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                entry = archive.getinfo(member)
                if entry.file_size > self.most_unpacked_bytes:
                    raise GitHubError(f"{member} is larger than {self.most_unpacked_bytes:,} bytes")
                # Only for these methods does zipfile unpack no more than it is asked for.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise GitHubError("the artifact is not compressed as GitHub's are")
                with archive.open(entry) as file:
                    return file.read(entry.file_size)
        except KeyError:
            raise GitHubError(f"the artifact holds no {member}") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            raise GitHubError("the artifact is a damaged zip file") from None
