package rank

// Feature is one thing that is known of a candidate. Values are near the range from 0 to 1.
type Feature int

// The features that the index gives. Scores of text are shares of the pool's
// best; covers are shares of the question's words, weighed by their rarity.
const (
	textScore Feature = iota // BM25F over the declaration
	titleScore
	coverInContext // counting its path too
	inBody         // the six fields, in the order of index.Field
	inSignature
	inName
	inComment
	inQuoted
	inContainer
	namePrecision // how much of its name the question says
	nameWhole
	identifierUse
	phraseUse
	variantCover // words that only a variant stands for
	variantScore

	// These pool the support for each word, and rise when the candidate is read.
	supportRare
	supportDecisive
	supportOwn

	declaresName
	declaresTitleName
	declaresExactly
	declaresQualified
	ownerNamed
	frameByName
	frameByLine
	frameInnermost

	isType
	isCallable
	isMember
	isMacro
	isSection
	isLoose
	isPrototype
	isExported
	isTestDecl
	isConstructor
	hasComment
	size
	sizeSquared

	calledByBest
	callsBest
	parentScore
	childScore

	fileText
	fileTitle
	fileCover
	fileIdentifiers
	fileWordShare // of all the source's uses of the question's words
	fileIdentifierShare
	fileFirst    // the score of its best declaration
	fileCalled   // by the best candidates
	fileTested   // by the tests that match best
	fileImported // by the files that match best
	fileTwin     // the score of a test or page of the same name
	fileSibling  // the best score of another file in its folder
	fileFolder   // the scores of all files in its folder
	fileParts    // those of the files that are named after it
	fileDeclares
	fileNamed
	fileInnermost
	moduleNamed
	stemPrecision
	stemWhole
	stemRare // the rarity of a name that the question says in full
	stemLead
	stemUnsaid
	stemVariant
	folderPrecision
	upperCover
	fileSize
	fileDepth
	fileIsMain
	fileIsHeader
	roleTest
	roleDocs
	roleExample
	roleVendored
	roleGenerated
	roleConfig
	roleAskedFor

	historyText
	historyBest
	historyWords
	historyTests // how often it changed with the tests that match best
	historyChurn

	// The rest are known once the candidate is read.
	headMeaning
	textMeaning
	gistMeaning // of its text, with its name and place counted most
	lineMeaning
	bodyMeaning // against all of a long question, not its title
	topicMeaning
	nameSaid // in any words
	nameUnsaid
	pairedWords
	pairCover
	longestRun
	quotedMessage
	lineCover
	inDegree
	callerFiles
	fileInDegree
	allLines
	spanLines

	// Features is the number of features, and IndexFeatures that of the first kind.
	Features
	IndexFeatures = headMeaning
)

var featureNames = [Features]string{
	textScore: "text", titleScore: "text.title", coverInContext: "text.cover",
	inBody: "field.body", inSignature: "field.signature", inName: "field.name", inComment: "field.comment",
	inQuoted: "field.string", inContainer: "field.container",
	namePrecision: "name.precision", nameWhole: "name.whole", identifierUse: "name.used", phraseUse: "name.joined",
	variantCover: "variant.cover", variantScore: "variant.text", stemVariant: "variant.stem", nameSaid: "variant.name",
	supportRare: "support.rare", supportDecisive: "support.decisive", supportOwn: "support.own",
	declaresName: "declares", declaresTitleName: "declares.title", declaresExactly: "declares.exactly",
	declaresQualified: "declares.qualified", ownerNamed: "declares.owner", fileDeclares: "declares.file",
	frameByName: "trace.name", frameByLine: "trace.line", frameInnermost: "trace.innermost",
	fileNamed: "trace.file", fileInnermost: "trace.file.innermost",
	isType: "kind.type", isCallable: "kind.callable", isMember: "kind.member", isMacro: "kind.macro", isSection: "kind.section",
	isLoose: "kind.loose", isPrototype: "kind.prototype", isExported: "kind.exported", isTestDecl: "kind.test",
	isConstructor: "kind.constructor", hasComment: "kind.commented",
	size: "size", sizeSquared: "size.squared", allLines: "size.lines", spanLines: "size.cited", nameUnsaid: "size.unsaid",
	calledByBest: "graph.callee", callsBest: "graph.caller", inDegree: "graph.degree", callerFiles: "graph.reach",
	fileCalled: "graph.file.called", fileTested: "graph.file.tested", fileImported: "graph.file.imported", fileInDegree: "graph.file.degree",
	parentScore: "nesting.parent", childScore: "nesting.child",
	fileText: "file.text", fileTitle: "file.title", fileCover: "file.cover", fileIdentifiers: "file.identifiers",
	fileWordShare: "file.share", fileIdentifierShare: "file.share.identifiers", fileFirst: "file.first",
	fileSize: "file.size", fileDepth: "file.depth", fileIsMain: "file.main", fileIsHeader: "file.header",
	fileTwin: "kin.twin", fileSibling: "kin.sibling", fileFolder: "kin.folder", fileParts: "kin.parts",
	moduleNamed: "path.module", stemPrecision: "path.stem.precision", stemWhole: "path.stem.whole", stemRare: "path.stem.rare",
	stemLead: "path.stem.lead", stemUnsaid: "path.stem.unsaid", folderPrecision: "path.folder", upperCover: "path.upper",
	roleTest: "role.test", roleDocs: "role.docs", roleExample: "role.example", roleVendored: "role.vendored",
	roleGenerated: "role.generated", roleConfig: "role.config", roleAskedFor: "role.asked",
	historyText: "history.text", historyBest: "history.best", historyWords: "history.words",
	historyTests: "history.tests", historyChurn: "history.churn",
	headMeaning: "vectors.head", textMeaning: "vectors.text", gistMeaning: "vectors.gist", lineMeaning: "vectors.line",
	bodyMeaning: "vectors.report", topicMeaning: "vectors.file",
	pairedWords: "wording.words", pairCover: "wording.pairs", longestRun: "wording.run",
	quotedMessage: "wording.message", lineCover: "wording.line",
}

// String returns the feature's name in a model's file. Its first word is the signal that it belongs to.
func (f Feature) String() string { return featureNames[f] }
