"""Uploads and downloads artifacts, which PyGithub cannot do."""

import base64
import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.parse import parse_qs, quote, urlencode, urljoin, urlsplit

from pydantic import AliasChoices, Field

from gate.core.frozen import Record, digest
from gate.core.json_values import as_object, load
from gate.github.rest import TIMEOUT_SECONDS, GitHubError, RetryBudget, read_reply, refusal
from gate.net.http import HttpReply, TooLargeError, send
from gate.version import USER_AGENT

_MOST_BYTES = 100_000_000
_MOST_UNPACKED_BYTES = 500_000_000
_REDIRECTS = (301, 302, 303, 307, 308)
_SERVICE = "/twirp/github.actions.results.api.v1.ArtifactService/"
_STORAGE_VERSION = "2023-11-03"
_MOST_NAMESAKES = 20

Files = Mapping[str, str | bytes]


def artifact_name(kind: str, config: str) -> str:
    """One name for each configuration. The hash keeps `a/gate.yml` and `a-gate.yml` apart."""
    return f"gate-{kind}-{re.sub(r'[^A-Za-z0-9._]+', '-', config)[-60:]}-{digest(config)[:8]}"


class _Origin(Record):
    id: int = 0
    repository_id: int | None = None
    head_repository_id: int | None = None
    head_branch: str | None = None
    head_sha: str = ""


class Artifact(Record):
    id: int
    name: str = ""
    expired: bool = False
    digest: str | None = None
    created_at: str | None = None
    workflow_run: _Origin | None = None

    @property
    def origin(self) -> _Origin:
        return self.workflow_run or _Origin()

    @property
    def is_own(self) -> bool:
        """A fork's branch can be called main too."""
        return self.origin.repository_id is not None and self.origin.head_repository_id == self.origin.repository_id


@dataclass(frozen=True)
class Downloads:
    """Reads one file out of another run's artifact, in memory."""

    api_url: str
    repository: str
    token: str = field(repr=False)
    retries: RetryBudget
    most_bytes: int = _MOST_BYTES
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
            reply = _send("GET", url, headers, most_bytes=self.most_bytes)
            if reply.is_success:
                return reply.content
            url, headers = urljoin(url, reply.headers["location"]), {}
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


class _Answer(Record):
    ok: bool = False
    # Protobuf's JSON allows both spellings.
    url: str = Field(default="", validation_alias=AliasChoices("signed_upload_url", "signedUploadUrl"))
    artifact: int = Field(default=0, validation_alias=AliasChoices("artifact_id", "artifactId"))


@dataclass(frozen=True)
class Uploads:
    """Uploads an artifact of this workflow run, by the protocol of GitHub's own client."""

    results_url: str
    token: str = field(repr=False)
    retries: RetryBudget
    mask: Callable[[str], None]
    block_bytes: int = 8 * 1024 * 1024
    most_days: int = 90  # The repository's retention.
    days: int | None = None  # To keep what is uploaded for less than that.

    @property
    def available(self) -> bool:
        return bool(self.results_url and self.token)

    def add(self, name: str, files: Files) -> int:
        """Uploads under the name, with a number after it if the run has one already. Returns the artifact's id."""
        for candidate in (name, *(f"{name}-{number}" for number in range(2, _MOST_NAMESAKES + 1))):
            if url := self._create(candidate):
                return self._fill(candidate, url, files)
        raise GitHubError(f"this run already has {_MOST_NAMESAKES} artifacts named {name}")

    def replace(self, name: str, files: Files) -> int:
        """Uploads under exactly this name, in place of what this job uploaded under it before."""
        url = self._create(name)
        if url is None:
            self._call("DeleteArtifact", name, tolerate=404)
            url = self._create(name)
        if url is None:
            raise GitHubError(f"another job of this run has already uploaded {name}")
        return self._fill(name, url, files)

    def _create(self, name: str) -> str | None:
        """The address for the bytes, or None when the name is taken."""
        expiry = {}
        if self.days and self.days < self.most_days:
            expiry["expires_at"] = f"{datetime.now(UTC) + timedelta(days=self.days):%Y-%m-%dT%H:%M:%SZ}"
        answer = self._call("CreateArtifact", name, tolerate=409, version=7, mime_type="application/zip", **expiry)
        if answer is None:
            return None
        if not answer.url:
            raise GitHubError("the artifact service gave no address to upload to")
        for signature in parse_qs(urlsplit(answer.url).query).get("sig", ()):
            for spelling in dict.fromkeys((signature, quote(signature, safe=""))):
                self.mask(spelling)
        return answer.url

    def _fill(self, name: str, url: str, files: Files) -> int:
        data = _zip(files)
        blocks = []
        for start in range(0, len(data), self.block_bytes):
            blocks.append(base64.b64encode(f"{start:024d}".encode()).decode())
            self._put(url, {"comp": "block", "blockid": blocks[-1]}, data[start : start + self.block_bytes], {})
        latest = "".join(f"<Latest>{block}</Latest>" for block in blocks)
        listing = f'<?xml version="1.0" encoding="utf-8"?><BlockList>{latest}</BlockList>'
        headers = {"Content-Type": "application/xml", "x-ms-blob-content-type": "application/zip"}
        self._put(url, {"comp": "blocklist"}, listing.encode(), headers)
        checksum = f"sha256:{hashlib.sha256(data).hexdigest()}"
        answer = self._call("FinalizeArtifact", name, size=str(len(data)), hash=checksum)
        return answer.artifact if answer else 0

    def _put(self, url: str, query: Mapping[str, str], content: bytes, headers: Mapping[str, str]) -> None:
        address = f"{url}{'&' if '?' in url else '?'}{urlencode(query)}"
        self.retries.retry(partial(_send, "PUT", address, {"x-ms-version": _STORAGE_VERSION, **headers}, content))

    def _call(self, method: str, name: str, *, tolerate: int = 0, **fields: str | int) -> _Answer | None:
        """None when the service answers with the status to tolerate."""
        url = urljoin(self.results_url, _SERVICE + method)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        body = json.dumps({**self._backend_ids(), "name": name, **fields}).encode()
        try:
            reply = self.retries.retry(partial(_send, "POST", url, headers, body))
            answer = read_reply(_Answer, json.loads(reply.content))
        except GitHubError as error:
            if error.status == tolerate:
                return None
            raise
        except (ValueError, RecursionError):
            raise GitHubError(f"the artifact service's reply to {method} is not JSON") from None
        if not answer.ok:
            raise GitHubError(f"the artifact service declined {method}")
        return answer

    def _backend_ids(self) -> dict[str, str]:
        try:
            scopes = json.loads(base64.urlsafe_b64decode(self.token.split(".")[1] + "=="))["scp"]
            _, run, job = next(scope for scope in scopes.split() if scope.startswith("Actions.Results:")).split(":")
        except (AttributeError, LookupError, StopIteration, TypeError, ValueError):
            raise GitHubError("the runner's token gives no access to the artifact service") from None
        return {"workflow_run_backend_id": run, "workflow_job_run_backend_id": job}


def _send(
    verb: str, url: str, headers: Mapping[str, str], content: bytes | None = None, *, most_bytes: int = _MOST_BYTES
) -> HttpReply:
    """One try. It returns a GET's redirect, so a token goes only where it is sent. No error quotes a signed address."""
    import httpx

    headers = {"User-Agent": USER_AGENT, **headers}
    try:
        reply = send(verb, url, seconds=TIMEOUT_SECONDS, most_bytes=most_bytes, headers=headers, content=content)
    except TooLargeError:
        raise GitHubError(f"the download is larger than {most_bytes:,} bytes") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise GitHubError("the artifact service's address is not usable") from None
    except (httpx.HTTPError, OSError) as error:
        raise GitHubError(f"the artifact service gave no usable reply ({type(error).__name__})", wait=0) from None
    if reply.is_success or (verb == "GET" and reply.status in _REDIRECTS and "location" in reply.headers):
        return reply
    body = as_object(load(reply.text))
    raise refusal(reply.status, str(body.get("msg") or body.get("message") or ""), reply.headers)


def _zip(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content.encode(errors="replace") if isinstance(content, str) else content)
    return buffer.getvalue()
