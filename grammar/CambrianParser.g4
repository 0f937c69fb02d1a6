// The syntax of Cambrian. Expressions are flat, and precedence is applied while building the AST.
// Shared prefixes are factored out and there are no predicates, so SLL prediction suffices.
// Elements carry labels because a label is a field, whereas an accessor searches the children.
parser grammar CambrianParser;
options { tokenVocab = CambrianLexer; }

file: declaration* EOF;

declaration
    : 'use' id=name
    | 'import' path=STRING
    | 'using' (id=name | '{' functions+=name (',' functions+=name)* ','? '}') 'for' type ';'
    | library
    | function
    | dataDecl
    | entity
    | foreign
    | setup
    | attributes+=attribute* (test | property | invariant)
    ;

name: IDENT | 'action' | 'check' | 'senders';
attribute: '#' '[' id=name ('(' argument=(STRING | DEC) ')')? ']';
type
    : id=name ('<' parts+=type (',' parts+=type)* ','? '>')?
    | '(' parts+=type (',' parts+=type)+ ','? ')'
    ;
typedName: id=name ':' declared=type;
formals: '(' (items+=typedName (',' items+=typedName)* ','?)? ')';

library: 'library' id=name '{' (functions+=function | constants+=constant | aliases+=alias)* '}';
function: 'pure' 'fn' id=name formals '->' type block;
constant: 'const' typedName '=' expr;
alias: 'type' id=name '=' type;
dataDecl
    : alias
    | 'record' id=name '{' items+=typedName (',' items+=typedName)* ','? '}'
    | 'enum' id=name '{' variants+=variant (',' variants+=variant)* ','? '}'
    | 'event' id=name '(' (logged+=eventField (',' logged+=eventField)* ','?)? ')' ';'
    | 'error' id=name formals ';'
    ;
variant: id=name ('(' parts+=type (',' parts+=type)* ','? ')')?;
eventField: indexed='indexed'? typedName;

foreign
    : ('@' 'solidity_import' '(' path=STRING ')')?
      'extern' 'entity' id=name '{' signatures+=signature* '}'
    ;
signature: kind=('view' | 'accept')? 'route' id=name formals ('->' result=type)? ';';

// Entities

entity: 'entity' id=name '{' parts+=entityPart* '}';
entityPart
    : dataDecl
    | constant
    | member
    | 'identity' member
    | 'macro' id=name formals '->' type '=' block
    | 'routes' '{' routes+=route* '}'
    ;

// The braces are optional here so that the checker can say what an identity member may not have.
member: header=typedName ('=' initial=expr)? (open='{' transforms+=transform* '}')?;
transform
    : 'in' id=name '(' (patterns+=pattern (',' patterns+=pattern)* ','?)? ')' '=>'
      (phased+=field+ | result=value)
    ;

route
    : attributes+=attribute* kind=routeKind? id=name parameters=formals
      ('from' origins+=origin ('|' origins+=origin)*)? ('->' result=type)? conditions=guards?
      '=>' '[' (phases+=phase | loose+=act)* ']'
    ;
routeKind: 'view' | 'pure' | 'init' | 'accept' | 'private' | 'recover' | 'onBounce';
origin: id=name (arguments=actuals ('with' name? extra=fields)?)? (':' otherwise=failure)?;
guards: 'where' ('{' items+=guard (',' items+=guard)* ','? '}' | items+=guard ('&&' items+=guard)*);
guard: condition=expr ':' otherwise=failure;
failure: 'throw' (code=DEC | id=name arguments=actuals?);

phase: id=name conditions=guards? ':' body=acts;
acts: '[' items+=act* ']';
act
    : binding
    | failure
    | send
    | creation
    | 'var' id=name '=' callee=name actuals target ';'
    | 'emit' id=name actuals ';'
    | 'call' id=name actuals
    | 'return' actuals
    | 'if' expr '=>' body=acts ('else' otherwise=acts)?
    | 'for' pattern 'in' span '=>' body=acts
    | id=name '::' callee=name actuals ('with' callback=name actuals)?
    | 'rescue' id=name ':' (send | creation)
    ;
send: (id=name actuals)? target;
target: '~>' expr extras?;
creation: 'deploy' id=name actuals? extras?;
extras: 'with' (name? fields | expr);

// Values, expressions and patterns

value
    : choice
    | 'match' expr '{' arms+=arm (',' arms+=arm)* ','? '}'
    | 'for' patterns+=pattern 'in' plain=span body=block
    | '|' (patterns+=pattern (',' patterns+=pattern)* ','?)? '|' value
    | id=name fields
    | body=block
    | plain=span
    ;
choice: 'if' condition=expr body=block ('else' (otherwise=block | chained=choice))?;
block: '{' bindings+=binding* result=value '}';
binding: 'let' pattern '=' value ';';
fields: '{' items+=field (',' items+=field)* ','? '}';
field: id=name ':' value;
actuals: '(' (items+=value (',' items+=value)* ','?)? ')';
span: low=expr ('..' high=expr)?;

expr: operands+=operand (operators+=infix operands+=operand)*;
infix
    : '||' | '&&' | '|' | '^' | '&' | '==' | '<<' | '+' | '-' | '+%' | '-%' | '*' | '/' | '%' | '*%'
    | '!=' | '<' | '<=' | '>' ('>' | '=')?
    ;
unequal: '!=' | '<' | '<=' | '>' '='?;
operand: prefixes+=('!' | '-' | '*')* base=atom suffixes+=suffix* ('as' casts+=name)*;
suffix: '.' (position=DEC | id=name arguments=actuals?) | '[' key=value ']';
atom
    : DEC | HEX | BIN | STRING | BYTES | 'true' | 'false' | 'none'
    | path+=name ('::' path+=name)*
      (('::' '<' types+=type (',' types+=type)* ','? '>')? arguments=actuals)?
    | '^' id=name
    | '@' id=name arguments=actuals
    | '(' items+=value ((',' items+=value)+ ','?)? ')'
    | '{' '}'
    | 'some' '(' items+=value ')'
    | 'array' arguments=actuals
    | 'address_of' id=name arguments=actuals
    | 'cam_encode' '<' types+=type '>' '(' items+=value ')'
    ;

pattern
    : '_' | 'none' | '*'? id=name
    | 'some' '(' parts+=pattern ')'
    | '(' parts+=pattern (',' parts+=pattern)* ','? ')'
    ;
arm: armTest '=>' value;
armTest
    : '_' | 'none' | 'true' | 'false' | DEC
    | 'some' '(' parts+=pattern ')'
    | id=name ('::' alternative=name ('(' (parts+=pattern (',' parts+=pattern)* ','?)? ')')?)?
    ;

// Tests, properties and invariants

test
    : 'test' title=STRING 'for' id=name (skipped='skip' 'from')? ('with' pins=settings)?
      '{' (steps+=step | late+=contextStep)* '}'
    ;
// `setup` and `try` are no keywords, so the AST builder checks those names.
setup: head=name title=STRING 'for' id=name '{' (steps+=step | late+=contextStep)* '}';
// Parameters after the entity's name, and a late `ctx` step, parse so that each gets its own error.
// A `ctx` after an instance is that instance's.
property
    : 'property' title=STRING parameters=formals? 'for' id=name misplaced=formals? opening
      '{' leading+=contextStep* (steps+=step late+=contextStep* | trials+=trial)* '}'
    ;
trial
    : attributes+=attribute* kind=('test' | 'fuzz') title=STRING?
      '{' (inputs+=trialInput (',' inputs+=trialInput)* ','?)? '}' opening
    ;
trialInput: id=name (':' fixed=expr | 'in' range=interval);
opening: ('with' pins=settings)? ('ctx' context=settings)?;
// Without an upper end, it is a list to pick from.
interval: low=expr (kind=('..' | '..=') high=expr)?;

settings: '{' (items+=setting (',' items+=setting)* ','?)? '}';
setting: '*' | id=name ('::' key=name)? ':' ('*' | given=datum);
datum: plain=expr | '{' entries+=mapEntry (',' entries+=mapEntry)* ','? '}';
mapEntry: expr '=>' datum;

contextStep: 'ctx' settings ';'?;
step
    : ( id=name settings
      | 'let' id=name (':' declared=type)? '=' given=expr
      | ('assume' | attempt=name)? called='call' id=name ('.' callee=name)? arguments=actuals
      | 'use' title=STRING
      | 'deploy' id=name '=' callee=name arguments=actuals ('with' settings)?
      | 'expect' outcome
      | 'assume' (given=expr | 'invariant' title=STRING)
      | 'bound' id=name 'in' interval
      | 'skip' 'if' given=expr
      | 'advanceTime' '(' given=expr ')'
      | 'registry' id=name settings
      ) ';'?
    ;
outcome
    : 'throw' (code=DEC | '_' | id=name arguments=actuals?)
    | 'emit' id=name arguments=actuals
    | 'effects' '[' (listed+=effect (',' listed+=effect)* ','?)? ']'
    | 'return' (path+=selector* ('==' | relation=unequal))? condition=expr
    | id=name '{' entries+=stateEntry (',' entries+=stateEntry)* ','? '}'
    | condition=expr
    ;
stateEntry: id=name path+=selector* ':' given=datum;
selector: '.' (id=name | literal=DEC) | '[' (id=name | literal=(DEC | HEX | STRING)) ']';
effect: '..' | (id=name actuals)? '~>' to=expr ('with' options=fields)? | id=name actuals;

invariant
    : 'invariant' title=STRING attributes+=attribute*
      'for' (id=name | '{' participants+=participant (',' participants+=participant)* ','? '}')
      attributes+=attribute* '{' clauses+=clause* '}'
    ;
participant: id=name ':' of=name;
clause
    : ('init' id=name? | 'with' | 'ctx') settings
    | ('deploy' | 'exclude'? 'senders') '{' items+=expr (',' items+=expr)* ','? '}'
    | 'exclude' 'selectors' '{' names+=name (',' names+=name)* ','? '}'
    | 'track' '{' ('let' names+=name '=' items+=expr ';'?)* '}'
    | 'derived' id=name formals '->' type '{' steps+=step* 'return' items+=expr ';'? '}'
    | 'action' id=name ('.' callee=name)? formals '{' steps+=step* '}'
    | 'check' items+=expr
    ;
