"""How `make lab` sets up JupyterLab. overrides.json has the editor's part."""

from pathlib import Path

from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelspec import get_kernel_dict
from jupyter_server.services.contents.largefilemanager import (
    AsyncLargeFileManager,
)

HERE = Path(__file__).resolve().parent
WIDGET = "application/vnd.jupyter.widget-view+json"


class Notebooks(AsyncLargeFileManager):
    """Serves notebooks with the details that their kernel would add.

    Git keeps none, since they name the version of Python. JupyterLab would add
    them on opening, and then mark the notebook as unsaved.
    """

    async def get(self, path, *args, **kwargs):
        model = await super().get(path, *args, **kwargs)
        if model["type"] == "notebook" and model["content"]:
            metadata = model["content"]["metadata"]
            kernel = metadata.get("kernelspec", {})
            if kernel.get("name") == "python3":
                kernel["display_name"] = get_kernel_dict()["display_name"]
                metadata["language_info"] = IPythonKernel.language_info
        return model


def keep_still_pictures(model, **_):
    """Save no widget, which dies with its kernel, but the picture behind it."""
    if model["type"] == "notebook":
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET, None)


c = get_config()  # noqa: F821
# The notebooks link to docs/, so the server has the whole repository.
c.ServerApp.root_dir = str(HERE.parents[1])
c.ServerApp.contents_manager_class = Notebooks
c.ContentsManager.pre_save_hook = keep_still_pictures
c.LabApp.default_url = "/lab/tree/nbs/index.ipynb"
c.LabApp.app_settings_dir = str(HERE)
