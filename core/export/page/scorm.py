"""The page as a SCORM 1.2 package, which Moodle, Canvas and other course systems import."""

import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.export.batch import ExportBatch
from core.export.options import ExportOptions
from core.export.page.document import title_of, write_page_into
from core.runtime.files import draft_with_folder

PAGE_NAME = "index.html"
LONGEST_TITLE = 200  # as the schema allows
_NAMESPACES = {
    "xmlns": "http://www.imsproject.org/xsd/imscp_rootv1p1p2",
    "xmlns:adlcp": "http://www.adlnet.org/xsd/adlcp_rootv1p2",
}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_package(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    with (
        draft_with_folder(out) as (draft, folder),
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as package,
    ):
        package.writestr("imsmanifest.xml", _manifest(title_of(batch), batch.lesson.id))
        with package.open(PAGE_NAME, "w") as page:
            write_page_into(page, batch, folder, lms=True)


def _manifest(title: str, lesson_id: str) -> bytes:
    """One activity. Its names stay the same, so a new upload keeps the students' grades."""
    title = _NOT_XML.sub(" ", title)[:LONGEST_TITLE]
    name = f"tonguetip-{re.sub('[^A-Za-z0-9]', '', lesson_id)}"
    manifest = Element("manifest", _NAMESPACES, identifier=name, version="1")
    metadata = SubElement(manifest, "metadata")
    SubElement(metadata, "schema").text = "ADL SCORM"
    SubElement(metadata, "schemaversion").text = "1.2"
    organizations = SubElement(manifest, "organizations", default="course")
    organization = SubElement(organizations, "organization", identifier="course")
    SubElement(organization, "title").text = title
    item = SubElement(organization, "item", identifier="lesson", identifierref="page")
    SubElement(item, "title").text = title
    resource = SubElement(
        SubElement(manifest, "resources"),
        "resource",
        {"adlcp:scormtype": "sco"},
        identifier="page",
        type="webcontent",
        href=PAGE_NAME,
    )
    SubElement(resource, "file", href=PAGE_NAME)
    indent(manifest)
    return tostring(manifest, "utf-8", xml_declaration=True)
