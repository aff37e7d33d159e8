// A colour for each stratum. Like soils get like colours, and all are light enough to write on.

const BY_SOIL = {
  clay: ["#b79a7d", "#b39ddb", "#d9a5a0", "#8fa8c8", "#d8bfd8", "#c9b99b", "#c98ba6", "#a1887f"],
  silt: ["#a9c9a4", "#7fb8a8", "#c5d6a0"],
  peat: ["#8d8468", "#7f9468"],
  sand: ["#f4e08a", "#e6c85c", "#f8efc0"],
  gravel: ["#f2b774", "#e59a55", "#f7d2a5"],
  made_ground: ["#b8bcc0", "#979da3", "#d6d9db"],
  rock: ["#8ec9d6", "#6aaec2", "#bfe2ea"],
};
const OTHERS = ["#dfe3d2", "#e8dccb", "#d0dbe0"];

/** Gives name → colour. */
export function stratumColours(strata) {
  const colours = new Map();
  for (const [shades, own] of Map.groupBy(strata, ({ soil_type }) => BY_SOIL[soil_type] ?? OTHERS))
    own.forEach(({ name }, index) => colours.set(name, shades[index % shades.length]));
  return (name) => colours.get(name) ?? "#ffffff";
}
