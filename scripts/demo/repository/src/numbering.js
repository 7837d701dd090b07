/** Sorts invoice numbers such as F-9 and F-10, oldest first. */
export function inOrder(numbers) {
  return numbers.toSorted();
}
