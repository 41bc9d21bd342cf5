// Show the frame that a figure's sliders name. Python drew every one of them.
for (const form of document.querySelectorAll(".explorer form")) {
  const image = form.querySelector("img");
  const status = form.querySelector("[role=status]");
  const sliders = [...form.querySelectorAll("input")];
  const address = (at) => `${form.dataset.folder}/${at.join("-")}.png`;
  const positions = () => sliders.map((slider) => slider.valueAsNumber);

  const show = () => {
    for (const slider of sliders) {
      const text = JSON.parse(slider.dataset.stops)[slider.value];
      slider.setAttribute("aria-valuetext", text);
      slider.nextElementSibling.textContent = text;
    }
    const wanted = address(positions());
    if (image.getAttribute("src") === wanted) return;
    // The old picture fades until the one for these values has arrived.
    image.setAttribute("aria-busy", "true");
    image.src = wanted;
  };

  // Taking hold of a slider fetches the frames along it.
  const fetchAlong = (slider) => {
    const at = positions();
    for (let stop = 0; stop <= slider.max; stop++) {
      at[sliders.indexOf(slider)] = stop;
      new Image().src = address(at);
    }
  };

  image.addEventListener("load", () => {
    if (image.complete) image.removeAttribute("aria-busy");
    status.textContent = "";
  });
  image.addEventListener("error", () => {
    status.textContent = "The picture for these values could not be loaded.";
  });
  for (const slider of sliders) {
    for (const event of ["focus", "pointerdown"]) {
      slider.addEventListener(event, () => fetchAlong(slider));
    }
  }
  form.addEventListener("input", show);
  form.addEventListener("reset", () => setTimeout(show));
  form.addEventListener("submit", (event) => event.preventDefault());
  show();
}
