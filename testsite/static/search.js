const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();
const results = document.querySelector("#results");

if (query) {
  const records = await (await fetch(results.dataset.index)).json();
  for (const { title, content, permalink } of records) {
    const text = `${title} ${content}`.toLowerCase();
    if (!query.split(/\s+/).every((word) => text.includes(word))) continue;
    const link = document.createElement("a");
    link.href = new URL(permalink).pathname;
    link.textContent = title;
    results.appendChild(document.createElement("li")).append(link);
  }
}
