// Marks the section that is being read.
{
  const links = [...document.querySelectorAll(".sections a")];
  const heading = (link) => document.getElementById(link.getAttribute("href").slice(1));
  const mark = () => {
    const current = links.findLast((link) => heading(link).getBoundingClientRect().top < innerHeight / 3);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  };
  addEventListener("scroll", mark, { passive: true });
}
