"""Download a resource from its publisher, and unpack it into the cache."""

import logging
import os
import shutil
import time
from pathlib import Path, PurePosixPath

import pooch
import requests

from rte_common.io.progress import progress
from rte_mln.errors import ResourceError
from rte_mln.resources import conda_archive
from rte_mln.resources.cache import cache_folder, is_offline, publish
from rte_mln.resources.catalogue import PARSER, PARSER_VERSION, RESOURCES, Resource

_log = logging.getLogger(__name__)
_RETRY_SECONDS = (1, 3, 9)
# Packages of conda-forge, with their checksums. They hold only data, so they serve every platform.
_NLTK_PACKAGE = (
    "linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
    "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
)
_PARSER_PACKAGE = (
    f"noarch/spacy-model-{PARSER}-{PARSER_VERSION}-pyhd8ed1ab_0.conda",
    "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
)
# To connect, and to wait for data.
_TIMEOUT_SECONDS = (15, 120)


def fetch(resource: Resource, scratch: Path) -> None:
    """Put the resource in the cache, building it in `scratch`."""
    if resource.kind == "nltk" and _unzip_installed_corpus(resource, scratch):
        return
    remedy = f"Or put a copy at {cache_folder() / resource.entry}."
    if is_offline():
        raise ResourceError(
            f"{resource.name} is missing, and RTE_MLN_OFFLINE forbids a download. Unset it and "
            f"run `rte-mln resources fetch {resource.name}`. {remedy}"
        )
    _log.info("Fetching %s into %s", resource.name, cache_folder())
    try:
        if resource.kind == "file":
            publish(_download(resource.url, resource.sha256, scratch), resource.entry)
        elif resource.kind == "spacy":
            _fetch_spacy_model(resource, scratch)
        elif os.environ.get("RTE_MLN_SOURCE") == "conda-forge" or not _try_nltk(resource, scratch):
            _fetch_corpora_from_conda(scratch)
    except Exception as error:  # py-rattler's errors have no closer base class.
        raise ResourceError(
            f"cannot fetch {resource.name}: {' '.join(str(error).split())}\n"
            f"Check the connection and run `rte-mln resources fetch {resource.name}`. {remedy}"
        ) from error


def _download(url: str, sha256: str, scratch: Path) -> Path:
    """Try again after a server's error or a broken transfer."""
    for seconds in _RETRY_SECONDS:
        try:
            return _download_once(url, sha256, scratch)
        except requests.RequestException as error:
            status = getattr(error.response, "status_code", None)
            if status and status < 500 and status != 429:
                raise
            time.sleep(seconds)
    return _download_once(url, sha256, scratch)


def _download_once(url: str, sha256: str, scratch: Path) -> Path:
    pooch.get_logger().setLevel(logging.WARNING)
    name = PurePosixPath(url).name
    with progress(None, name, total=1, unit="B", unit_scale=True) as bar:
        downloader = pooch.HTTPDownloader(progressbar=bar, timeout=_TIMEOUT_SECONDS)
        return Path(pooch.retrieve(url, f"sha256:{sha256}", name, scratch, downloader=downloader))


def _download_conda_package(name: str, sha256: str, scratch: Path) -> Path:
    from rattler import Channel

    return _download(f"{Channel('conda-forge').base_url}{name}", sha256, scratch)


def _fetch_spacy_model(resource: Resource, scratch: Path) -> None:
    from rattler.package_streaming import extract

    package = _download_conda_package(*_PARSER_PACKAGE, scratch)
    extract(package, scratch / "package")
    publish(scratch / "package" / "site-packages" / resource.name / resource.entry, resource.entry)


def _unzip_corpus(archive: Path, resource: Resource, scratch: Path) -> None:
    shutil.unpack_archive(archive, scratch / "corpora", "zip")
    publish(scratch / resource.entry, resource.entry)


def _unzip_installed_corpus(resource: Resource, scratch: Path) -> bool:
    """NLTK's downloader leaves some corpora zipped."""
    import nltk

    for folder in nltk.data.path:
        if (archive := Path(folder, f"{resource.entry}.zip")).exists():
            _unzip_corpus(archive, resource, scratch)
            return True
    return False


def _try_nltk(resource: Resource, scratch: Path) -> bool:
    try:
        _unzip_corpus(_download(resource.url, resource.sha256, scratch), resource, scratch)
    except (OSError, ValueError) as error:
        _log.info("NLTK's server did not answer (%s); trying conda-forge (496 MB)", error)
        return False
    return True


def _fetch_corpora_from_conda(scratch: Path) -> None:
    package = _download_conda_package(*_NLTK_PACKAGE, scratch)
    conda_archive.extract(package, conda_archive.pinned_layout(), scratch)
    for resource in RESOURCES.values():
        if resource.kind == "nltk":
            publish(scratch / resource.entry, resource.entry)
