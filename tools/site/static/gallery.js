// Downloads the program behind a progress bar, and runs the command line that the page's canvas names.
// The address's query adds options: `?time=500` is `--time=500`.

import init, { run_command } from "./marshlight.js";

// Other parameters, such as those that a shared link picks up, are ignored.
const OPTIONS = ["time", "frames", "capabilities"];

const canvas = document.querySelector("canvas");
const progress = document.querySelector("progress");
const status = document.querySelector("#status");

/** @returns {Promise<Response>} The program, which moves the bar as it is read. */
async function download() {
    const response = await fetch("marshlight_bg.wasm");
    if (!response.ok) {
        throw new Error(`the server's status is ${response.status}`);
    }
    const counter = new TransformStream({
        transform(chunk, controller) {
            progress.value += chunk.length;
            controller.enqueue(chunk);
        },
    });
    return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

addEventListener("marshlight-end", ({ detail }) => {
    status.textContent = detail ?? "The program has ended. Load the page again to restart it.";
    document.body.dataset.state = detail === null ? "ended" : "failed";
});

canvas.addEventListener("drop", () => status.replaceChildren());

// A phone cannot drag files, so the viewer also takes those that are chosen.
document.querySelector("input[type=file]")?.addEventListener("change", ({ target }) => {
    const dataTransfer = new DataTransfer();
    [...target.files].forEach(file => dataTransfer.items.add(file));
    canvas.dispatchEvent(new DragEvent("drop", { dataTransfer }));
});

try {
    await init({ module_or_path: download() });
    const query = new URLSearchParams(location.search);
    const options = OPTIONS.filter(name => query.has(name)).map(name => `--${name}=${query.get(name)}`);
    run_command([...canvas.dataset.command.split(" "), ...options]);
    document.body.dataset.state ??= "running";
} catch (error) {
    status.textContent = `The program could not be started: ${error.message}`;
    document.body.dataset.state = "failed";
} finally {
    progress.hidden = true;
}
