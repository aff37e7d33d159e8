// What a user types in a number's field → the number.

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const THOUSANDS_OR_DECIMAL = /^[1-9]\d{0,2},\d{3}$/;

/** Gives { value }, { fault }, or {} for an empty field. It takes either decimal mark. */
export function readNumber(typed) {
  const text = typed.trim().replace("−", "-").replace(/\s*%$/, "");
  if (!text) return {};
  if (THOUSANDS_OR_DECIMAL.test(text)) {
    return {
      fault: `Is this ${text.replace(",", "")} or ${text.replace(",", ".")}? Type one of them.`,
    };
  }
  const spelled = text.replace(",", ".");
  const value = Number(spelled);
  return NUMBER.test(spelled) && Number.isFinite(value) ? { value } : { fault: "Type a number." };
}
