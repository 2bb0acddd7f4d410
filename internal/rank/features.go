package rank

// Feature is one thing that is known of a candidate. Values are near the range from 0 to 1.
type Feature int

// The features that the index gives. Scores of text are shares of the pool's
// best; covers are shares of the question's words, weighed by their rarity.
const (
	textScore Feature = iota // BM25F over the declaration
	titleScore
	tellingScore // the same, with each word weighed by how telling it is in general
	leadScore    // with the first words weighed most
	proseScore   // of the words in a report's sentences, not in its code and logs
	cover
	coverFlat      // with no regard to rarity, variants included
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
	phraseName

	variantCover // words that only a variant stands for
	variantScore
	variantName
	variantPrecision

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
	fileProse
	fileCover
	fileNames // the cover of its declarations' names
	fileIdentifiers
	fileNominees
	fileCalled // by the best candidates
	fileTested // by the tests that match best
	fileTwin   // the score of a test or page of the same name
	fileVariants
	fileFirst // the scores of its best three declarations
	fileSecond
	fileThird
	fileDeclares
	fileNamed
	fileInnermost
	moduleNamed
	stemPrecision
	stemCover
	stemWhole
	stemTitle
	stemLead
	stemTelling
	stemUnsaid
	stemVariant
	folderCover
	folderPrecision
	upperCover
	pathMeaning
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
	historyChurn

	// The rest are known once the candidate is read.
	nameMeaning
	headMeaning
	textMeaning
	bodyMeaning // against all of a long question, not its title
	topicMeaning
	pairCover
	longestRun
	quotedMessage
	lineCover
	headCover
	inDegree
	fileInDegree
	spanLines

	// Features is the number of features, and IndexFeatures that of the first kind.
	Features
	IndexFeatures = nameMeaning
)

var featureNames = [Features]string{
	textScore: "text", titleScore: "text.title", tellingScore: "vectors.telling", cover: "cover", coverInContext: "cover.context",
	inBody: "field.body", inSignature: "field.signature", inName: "field.name", inComment: "field.comment",
	inQuoted: "field.string", inContainer: "field.container", namePrecision: "name.precision", nameWhole: "name.whole",
	identifierUse: "name.used", phraseUse: "phrase.joined", phraseName: "phrase.name",
	variantCover: "variant.cover", variantScore: "variant.text", variantName: "variant.name",
	declaresName: "declares", declaresTitleName: "declares.title", declaresExactly: "declares.exactly",
	declaresQualified: "declares.qualified", ownerNamed: "declares.owner",
	frameByName: "trace.name", frameByLine: "trace.line", frameInnermost: "trace.innermost",
	isType: "kind.type", isCallable: "kind.callable", isMember: "kind.member", isMacro: "kind.macro", isSection: "kind.section",
	isLoose: "kind.loose", isPrototype: "kind.prototype", isExported: "kind.exported", isTestDecl: "kind.test",
	isConstructor: "kind.constructor", hasComment: "kind.commented", size: "size", sizeSquared: "size.squared",
	calledByBest: "graph.callee", callsBest: "graph.caller", parentScore: "nesting.parent", childScore: "nesting.child",
	fileText: "file.text", fileTitle: "file.title", fileCover: "file.cover", fileVariants: "variant.file",
	fileFirst: "file.first", fileSecond: "file.second", fileThird: "file.third", fileDeclares: "declares.file",
	fileNamed: "trace.file", fileInnermost: "trace.file.innermost", moduleNamed: "path.module",
	stemPrecision: "path.stem.precision", stemCover: "path.stem.cover", stemWhole: "path.stem.whole", stemTitle: "path.stem.title",
	stemVariant: "variant.stem", folderCover: "path.folder.cover", folderPrecision: "path.folder.precision",
	upperCover: "path.upper.cover", pathMeaning: "vectors.path",
	fileSize: "file.size", fileDepth: "file.depth", fileIsMain: "file.main", fileIsHeader: "file.header",
	roleTest: "role.test", roleDocs: "role.docs", roleExample: "role.example", roleVendored: "role.vendored",
	roleGenerated: "role.generated", roleConfig: "role.config", roleAskedFor: "role.asked",
	leadScore: "text.lead", proseScore: "text.prose", coverFlat: "cover.flat", variantPrecision: "variant.precision",
	fileProse: "file.prose", fileNames: "file.names", fileIdentifiers: "file.identifiers", fileNominees: "file.nominees",
	fileCalled: "graph.file.called", fileTested: "graph.file.tested", fileTwin: "path.twin", fileInDegree: "graph.file.degree",
	stemLead: "path.stem.lead", stemTelling: "path.stem.telling", stemUnsaid: "path.stem.unsaid", spanLines: "size.cited",
	historyText: "history.text", historyBest: "history.best", historyChurn: "history.churn",
	nameMeaning: "vectors.name", headMeaning: "vectors.head", textMeaning: "vectors.text", bodyMeaning: "vectors.report",
	topicMeaning: "vectors.file", pairCover: "wording.pairs", longestRun: "wording.run", quotedMessage: "wording.message",
	lineCover: "wording.line", headCover: "wording.head", inDegree: "graph.degree",
}

// String returns the feature's name in a model's file. Its first word is the signal that it belongs to.
func (f Feature) String() string { return featureNames[f] }
