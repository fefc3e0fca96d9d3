"""The file types on macOS, which reads them from the Info.plist of the bundled app."""

from explorer.desktop.identity import BUNDLE_IDENTIFIER, FILE_TYPES, FileType


def file_type_declarations() -> dict[str, object]:
    return {
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _identifier(file_type),
                "UTTypeDescription": file_type.title,
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {
                    "public.filename-extension": [file_type.suffix.removeprefix(".")],
                    "public.mime-type": [file_type.mime_type],
                },
            }
            for file_type in FILE_TYPES
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": file_type.title,
                "CFBundleTypeRole": "Viewer" if file_type.kind == "trace" else "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [_identifier(file_type)],
            }
            for file_type in FILE_TYPES
        ],
    }


def _identifier(file_type: FileType) -> str:
    return f"{BUNDLE_IDENTIFIER}.{file_type.kind}"
