// Derives rules/simplified.txt from the Unihan database: node tools/simplified.mjs FOLDER_WITH_UNIHAN_TXT_FILES
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// Everyday Taiwan and Hong Kong forms for which Unihan names no variant, or a rarer one.
const CORRECTIONS = "遊游 佈布 佔占 託托 嚐尝 妳你 牠它 著着 乾干 昇升 祕秘 蒐搜 菸烟 慾欲 捨舍 鍊炼 甦苏 痠酸 唸念";

/** @type {Map<string, string | undefined>} */
const fields = new Map();
/** @param {string} code */
const character = (code) => String.fromCodePoint(Number.parseInt(code.slice(2), 16));
for (const file of ["Unihan_Variants.txt", "Unihan_OtherMappings.txt"]) {
  for (const line of readFileSync(join(process.argv[2] ?? ".", file), "utf8").split("\n")) {
    const [code = "", field, value] = line.split("\t");
    if (line.startsWith("U+")) fields.set(character(code) + field, value);
  }
}

/** @type {(of: string, field: string) => string[]} */
const variants = (of, field) => (fields.get(of + field)?.match(/U\+\w+/g) ?? []).map(character);
/** @param {string} han */
const isBasic = (han) => /^[\u4E00-\u9FFF]$/.test(han);
/** @param {string} han In the mainland's standard list? */
const isStandard = (han) => isBasic(han) && fields.has(`${han}kTGH`);
/** @param {string} han */
const standardOf = (han) => [han, ...variants(han, "kSimplifiedVariant")].find(isStandard);
const corrections = new Map(CORRECTIONS.split(" ").map((pair) => [pair[0], pair[1]]));

/** @param {string} han */
function simplified(han) {
  const alike = [...variants(han, "kZVariant"), ...variants(han, "kSemanticVariant")];
  return corrections.get(han) ?? standardOf(han) ?? alike.map(standardOf).find(Boolean) ?? han;
}

const pairs = [];
for (let code = 0x4e00; code <= 0x9fff; code++) {
  const han = String.fromCodePoint(code);
  const target = simplified(simplified(han));
  if (target !== han) pairs.push(han + target);
}
const lines = [
  "# Pairs of a Traditional or variant character and its Simplified form, written by tools/simplified.mjs.",
  "# Derived from the Unihan database 15.0.0, © 2022 Unicode, Inc., under https://www.unicode.org/license.txt",
];
for (let start = 0; start < pairs.length; start += 24) lines.push(pairs.slice(start, start + 24).join(" "));
writeFileSync(new URL("../rules/simplified.txt", import.meta.url), `${lines.join("\n")}\n`);
