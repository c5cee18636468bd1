/** Holds the outline's names against Chromium's own accessibility tree. */

const controlRoles = new Set(
  `button link textbox searchbox combobox listbox spinbutton slider checkbox radio switch tab menuitem
  menuitemcheckbox menuitemradio treeitem DisclosureTriangle Date DateTime InputTime ColorWell`.split(/\s+/),
)

/** Icon fonts put private-use characters in Chromium's names, and the outline leaves those out. */
const plain = (name) =>
  name
    .replace(/\p{Co}/gu, '')
    .replace(/\s+/g, ' ')
    .trim()

/** Runs in the page. The parts of a date field belong to the browser, and no script can reach them. */
function nameInOutline() {
  const { width, height } = this.getBoundingClientRect()
  const isVisible = width > 0 && height > 0 && this.getRootNode() === document
  window.names ??= window.bench.namesByElement()
  return { isVisible, name: window.names.get(this) }
}

/** One entry for each visible control that Chromium gives a name. */
export async function compareNames(session) {
  const { nodes } = await session.send('Accessibility.getFullAXTree')
  const compared = []
  for (const { ignored, role, name, backendDOMNodeId: backendNodeId } of nodes) {
    const expected = plain(name?.value ?? '')
    if (ignored || !expected || !controlRoles.has(role?.value)) continue
    const { object } = await session.send('DOM.resolveNode', { backendNodeId })
    const call = { objectId: object.objectId, functionDeclaration: `${nameInOutline}`, returnByValue: true }
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', call)
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description)
    if (result.value.isVisible) compared.push({ expected, given: result.value.name })
  }
  return compared
}
